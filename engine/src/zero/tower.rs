//! The state of one case of a proof: variables, the relations among them, and what is known.
//!
//! The invariant on which every proof rests: at each point of the case, the variables can be given
//! complex values such that every relation and every recorded sign holds, and each [`Value`] built
//! for an expression is worth that expression. No variable is assumed independent of the others,
//! so a relation that goes unnoticed costs a proof and never gives a false one.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use veracas_numeric::{Budget, Exhausted, Field};
use veracas_parser::Function;

use super::angles::Angle;
use super::exponentials::{Exponential, LooseBase};
use super::radicals::Radicand;
use super::span::Span;
use super::value::Value;
use crate::poly::Poly;
use crate::{Context, Expr, Signs};

/// The number of a variable in a [`Poly`].
pub(super) type Var = usize;
/// The number of a primitive polynomial that is a factor of values.
pub(super) type Atom = usize;

pub(super) const I: Var = 0;
pub(super) const PI: Var = 1;

/// Why a pass over the expression stopped.
#[derive(Debug)]
pub(super) enum Halt {
    /// A kernel was replaced by a finer one, so values built so far should be built again.
    Stale,
    /// The case has no point.
    Empty,
    GaveUp,
    Exhausted(Exhausted),
}

impl From<Exhausted> for Halt {
    fn from(exhausted: Exhausted) -> Self {
        match exhausted {
            // A size that was predicted and refused: the claim can still be sampled.
            Exhausted::Memory => Self::GaveUp,
            _ => Self::Exhausted(exhausted),
        }
    }
}

pub(super) type Step<T> = Result<T, Halt>;

#[derive(Clone)]
pub(super) enum Role {
    Plain,
    /// The principal root of this order of a radicand.
    Root {
        radicand: usize,
        order: u32,
    },
    /// The exponential of this value.
    Exp(Value),
    /// The principal logarithm of a radicand.
    Log(usize),
    /// One of the two half-angle coordinates of an angle.
    HalfAngle(usize),
    Asin(Value),
    Atan(Value),
    Floor,
    ReciprocalGamma,
}

/// `variable^degree = value`, which is `poly` when multiplied out.
pub(super) struct Relation {
    pub degree: u32,
    pub value: Value,
    pub poly: Poly,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub atom: Atom,
    pub role: Role,
    pub integer: bool,
    /// What it is worth, if it is a constant.
    pub constant: Option<Expr>,
}

#[derive(Clone)]
pub(super) struct AtomState {
    pub poly: Rc<Poly>,
    /// Set if the polynomial is one variable.
    pub var: Option<Var>,
    pub signs: Signs,
    /// Whether `signs` says more than the signs of its terms do.
    pub informative: bool,
    pub factors: Option<Value>,
}

/// What a variable with no algebraic structure is a function of.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Head {
    Call(Function),
    Unknown(veracas_parser::Name, Vec<u32>),
    /// A power of zero.
    ZeroPower,
    Exp,
    /// `cos(pi*r)` for a rational `r`.
    CosPi,
}

/// A sign that would let a kernel be taken apart.
#[derive(Clone)]
pub(super) struct Question {
    pub atom: Atom,
    /// Whether zero must be told from the other signs.
    pub strict: bool,
    /// What was known when it was asked.
    pub signs: Signs,
    /// The value that was left whole for want of the answer.
    pub kernel: Value,
}

#[derive(Clone)]
pub(super) struct Tower<'a> {
    pub context: &'a Context<'a>,
    /// The work that all the cases may still do.
    fuel: &'a Cell<u64>,
    pub variables: Vec<Variable>,
    pub relations: BTreeMap<Var, Rc<Relation>>,
    pub atoms: Vec<AtomState>,
    atom_of: FxHashMap<Rc<Poly>, Atom>,
    /// Signs of products, where they do not yet settle the signs of the factors.
    pub constraints: Vec<(Value, Signs)>,
    pub leaves: FxHashMap<Expr, Value>,
    pub kernels: BTreeMap<Head, Vec<(Vec<Value>, Var)>>,
    pub radicands: Vec<Radicand>,
    pub loose_bases: Vec<LooseBase>,
    pub exponentials: Span<Exponential>,
    pub angles: Span<Angle>,
    /// Whether complex symbols are written as a real and an imaginary part.
    pub cartesian: bool,
    /// Whether gamma functions are taken apart by the multiplication and reflection formulas.
    pub splits_gamma: bool,
    /// This and the next two belong to one pass.
    pub values: FxHashMap<Expr, Value>,
    pub questions: Vec<Question>,
    /// Integer variables whose residues would help, each with its modulus.
    pub residues: Vec<(Var, u32)>,
}

impl<'a> Tower<'a> {
    pub fn new(context: &'a Context<'a>, fuel: &'a Cell<u64>) -> Self {
        let mut tower = Self {
            context,
            fuel,
            variables: Vec::new(),
            relations: BTreeMap::new(),
            atoms: Vec::new(),
            atom_of: FxHashMap::default(),
            constraints: Vec::new(),
            leaves: FxHashMap::default(),
            kernels: BTreeMap::new(),
            radicands: Vec::new(),
            loose_bases: Vec::new(),
            exponentials: Span::default(),
            angles: Span::default(),
            cartesian: false,
            splits_gamma: false,
            values: FxHashMap::default(),
            questions: Vec::new(),
            residues: Vec::new(),
        };
        tower.adjoin(Role::Plain, Signs::NON_REAL, Some(Expr::i()));
        tower.adjoin(Role::Plain, Signs::POSITIVE, Some(Expr::pi()));
        let square = Relation {
            degree: 2,
            value: Value::from(-1),
            poly: Poly::constant(-1),
        };
        tower.relations.insert(I, Rc::new(square));
        tower
    }

    pub fn budget(&self) -> &'a Budget {
        self.context.budget
    }

    /// Whether every subexpression of the input is real.
    pub fn over_reals(&self) -> bool {
        self.context.field == Field::Real
    }

    /// One unit is about one product of two small terms.
    pub fn charge(&self, work: u64) -> Step<()> {
        let before = self.fuel.get();
        let left = before.checked_sub(work).ok_or(Halt::GaveUp)?;
        self.fuel.set(left);
        if before >> 10 != left >> 10 {
            self.budget().poll()?;
        }
        Ok(())
    }

    pub fn adjoin(&mut self, role: Role, signs: Signs, constant: Option<Expr>) -> Var {
        let (var, atom) = (self.variables.len(), self.atoms.len());
        let poly = Rc::new(Poly::variable(var));
        self.atom_of.insert(poly.clone(), atom);
        let factors = Some(Value::atom(atom));
        self.atoms.push(AtomState {
            poly,
            var: Some(var),
            signs,
            informative: false,
            factors,
        });
        self.variables.push(Variable {
            atom,
            role,
            integer: false,
            constant,
        });
        var
    }

    /// `poly` is primitive, or a positive integer.
    pub fn intern(&mut self, poly: Poly) -> Atom {
        if let Some(&atom) = self.atom_of.get(&poly) {
            return atom;
        }
        let signs = self.signs_by_terms(&poly);
        let poly = Rc::new(poly);
        self.atom_of.insert(poly.clone(), self.atoms.len());
        self.atoms.push(AtomState {
            poly,
            var: None,
            signs,
            informative: false,
            factors: None,
        });
        self.atoms.len() - 1
    }

    pub fn poly(&self, atom: Atom) -> Rc<Poly> {
        self.atoms[atom].poly.clone()
    }

    /// The variable itself, or what an equality has made of it.
    pub fn variable(&self, var: Var) -> Value {
        match self.relations.get(&var) {
            Some(relation) if relation.degree == 1 => relation.value.clone(),
            _ => Value::atom(self.variables[var].atom),
        }
    }

    pub fn variable_signs(&self, var: Var) -> Signs {
        self.atoms[self.variables[var].atom].signs
    }

    /// The variables that occur in `value`, ascending.
    pub fn variables_of(&self, value: &Value) -> Vec<Var> {
        let mut vars: Vec<Var> = value
            .atoms()
            .flat_map(|atom| self.atoms[atom].poly.variables())
            .collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    /// The variable for `head` at these arguments, if there is one.
    pub fn find_kernel(&mut self, head: &Head, args: &[Value]) -> Step<Option<Var>> {
        let known = self.kernels.get(head).cloned().unwrap_or_default();
        self.charge(known.len() as u64 * 4)?;
        if let Some((_, var)) = known.iter().find(|(own, _)| own == args) {
            return Ok(Some(*var));
        }
        'kernels: for (own, var) in known.iter().filter(|(own, _)| own.len() == args.len()) {
            for (a, b) in own.iter().zip(args) {
                if !self.subtract(a, b)?.is_zero() {
                    continue 'kernels;
                }
            }
            return Ok(Some(*var));
        }
        Ok(None)
    }

    /// The variable for `head` at these arguments, made with `role` and `signs` if it is new.
    pub fn kernel(&mut self, head: Head, args: Vec<Value>, role: Role, signs: Signs) -> Step<Var> {
        if let Some(var) = self.find_kernel(&head, &args)? {
            self.restrict(self.variables[var].atom, signs)?;
            return Ok(var);
        }
        let constants: Option<Vec<Expr>> = args.iter().map(|arg| self.constant(arg)).collect();
        let constant = constants.and_then(|args| match (&head, &role) {
            (Head::Call(function), Role::ReciprocalGamma) => {
                Some(Expr::call(*function, args).recip())
            }
            (Head::Call(function), _) => Some(Expr::call(*function, args)),
            (Head::CosPi, _) => Some(Expr::call(Function::Cos, [Expr::pi() * Expr::add(args)])),
            (Head::Unknown(..) | Head::ZeroPower | Head::Exp, _) => None,
        });
        let var = self.adjoin(role, signs, constant);
        self.kernels.entry(head).or_default().push((args, var));
        Ok(var)
    }

    /// Notes that the signs of the real factors of `value` would take `kernel` apart.
    pub fn ask(&mut self, value: &Value, strict: bool, kernel: &Value) {
        for atom in value.atoms() {
            self.questions.push(Question {
                atom,
                strict,
                signs: self.atoms[atom].signs,
                kernel: kernel.clone(),
            });
        }
    }
}
