//! The one directory that is read and written. No path leaves it, by `..` or by a symlink.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions};
use veracas_verify::registry::clip;

pub struct Workspace {
    root: Dir,
    /// Absolute.
    pub path: PathBuf,
}

impl Workspace {
    pub fn open(path: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(path)?;
        Ok(Self {
            root: Dir::open_ambient_dir(path, cap_std::ambient_authority())?,
            path: std::path::absolute(path)?,
        })
    }

    /// A caller's path, which may be absolute if it lies in the workspace.
    pub fn relative<'p>(&self, path: &'p str) -> &'p Path {
        let path = Path::new(path);
        path.strip_prefix(&self.path).unwrap_or(path)
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.root.symlink_metadata(path).is_ok()
    }

    /// `None` if there is no such file.
    pub fn read(&self, path: &Path) -> io::Result<Option<File>> {
        match self.open_file(path, OpenOptions::new().read(true)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            opened => opened.map(Some),
        }
    }

    /// For reading and writing, and made if it is not there.
    pub fn update(&self, path: &Path) -> io::Result<File> {
        self.open_file(path, OpenOptions::new().read(true).write(true).create(true))
    }

    fn open_file(&self, path: &Path, options: &OpenOptions) -> io::Result<File> {
        // Opening a pipe would wait for ever.
        if self.root.metadata(path).is_ok_and(|about| !about.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Ok(self.root.open_with(path, options)?.into_std())
    }

    /// Writes a whole file, so that a reader sees all of the old one or all of the new.
    pub fn replace(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        let about = self.root.symlink_metadata(path);
        if about.is_ok_and(|about| !about.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let draft = path.with_file_name(format!(".{}.tmp", super::random_id()?));
        let mut file = self.open_file(&draft, OpenOptions::new().write(true).create_new(true))?;
        file.write_all(content)
            .and_then(|()| self.root.rename(&draft, &self.root, path))
            .inspect_err(|_| self.remove(&draft))
    }

    pub fn remove(&self, path: &Path) {
        // It is not there, or the next use of it says what is wrong.
        let _ = self.root.remove_file(path);
    }

    pub fn make_folder(&self, path: &Path) -> io::Result<()> {
        self.root.create_dir_all(path)
    }

    /// Makes the names in a folder, and in those around it, last through a power cut.
    pub fn sync_folder(&self, path: &Path) -> io::Result<()> {
        for folder in path.ancestors().filter(|_| cfg!(unix)) {
            self.root.open(Path::new(".").join(folder))?.sync_all()?;
        }
        Ok(())
    }

    pub fn names_in(&self, path: &Path) -> io::Result<Vec<String>> {
        let entries = match self.root.read_dir(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        Ok(names.collect())
    }
}

/// The message for a caller's path that could not be used.
pub fn refusal(verb: &str, path: &str, error: &io::Error) -> String {
    let cause = match error.kind() {
        ErrorKind::NotFound => "there is no such file".to_owned(),
        ErrorKind::PermissionDenied if error.raw_os_error().is_none() => {
            "it lies outside the workspace".to_owned()
        }
        _ => error.to_string(),
    };
    format!(
        "Cannot {verb} `{}`: {cause}. Give the path of a file inside the workspace.",
        clip(path)
    )
}
