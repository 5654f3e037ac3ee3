//! Who may call: the checks of `Host`, `Origin` and the bearer token.

use std::net::IpAddr;

use hyper::header::{AUTHORIZATION, HOST, HeaderMap, HeaderValue, ORIGIN};
use hyper::http::uri::{Authority, Uri};
use subtle::ConstantTimeEq;

const SHORTEST_TOKEN: usize = 16;

pub struct Access {
    loopback: bool,
    token: Option<String>,
    hosts: Vec<String>,
    origins: Vec<Origin>,
}

impl Access {
    /// The rules for a server that listens on `address`. The error is a message for whoever starts it.
    pub fn new(
        address: IpAddr,
        token: Option<String>,
        hosts: &[&str],
        origins: &[&str],
    ) -> Result<Self, String> {
        let loopback = address.to_canonical().is_loopback();
        match &token {
            None if !loopback => {
                return Err(format!(
                    "{address} can be reached from other machines, so it needs a bearer token. Set VERACAS_TOKEN or give --token-file, or listen on 127.0.0.1."
                ));
            }
            Some(token)
                if token.len() < SHORTEST_TOKEN
                    || !token.bytes().all(|byte| byte.is_ascii_graphic()) =>
            {
                return Err(format!(
                    "The bearer token must be {SHORTEST_TOKEN} or more ASCII characters, with no spaces. `openssl rand -hex 32` makes one."
                ));
            }
            _ => {}
        }
        let hosts = hosts.iter().map(|host| {
            host_name(host)
                .filter(|name| !name.contains('*'))
                .ok_or_else(|| {
                    format!("`{host}` is not a host's name. Write it whole, as in cas.example.org.")
                })
        });
        let origins = origins.iter().map(|origin| {
            Origin::parse(origin).filter(|origin| !origin.host.contains('*')).ok_or_else(|| {
                format!("`{origin}` is not an origin. Write it whole, as in https://app.example.org.")
            })
        });
        Ok(Self {
            loopback,
            token,
            hosts: hosts.collect::<Result<_, _>>()?,
            origins: origins.collect::<Result<_, _>>()?,
        })
    }

    /// Keeps out web pages, which can reach a private server by pointing a name of their own at it.
    pub(super) fn check_site(&self, headers: &HeaderMap) -> Result<(), &'static str> {
        let mut hosts = headers.get_all(HOST).iter();
        let host = hosts.next().filter(|_| hosts.next().is_none());
        let host = host.and_then(|host| host_name(host.to_str().ok()?));
        // Nobody can point an address elsewhere, and probes and scrapers call by address.
        if !host.is_some_and(|host| {
            is_loopback(&host)
                || self.hosts.contains(&host)
                || (!self.loopback && address(&host).is_some())
        }) {
            return Err("This Host is not allowed. Start the server with --allow-host NAME.");
        }
        if !headers.get_all(ORIGIN).iter().all(|origin| {
            Origin::of(origin)
                .is_some_and(|origin| is_loopback(&origin.host) || self.origins.contains(&origin))
        }) {
            return Err("This Origin is not allowed. Start the server with --allow-origin URL.");
        }
        Ok(())
    }

    /// The request's origin, if it was allowed by name. Only such pages may read replies.
    pub(super) fn named_origin(&self, headers: &HeaderMap) -> Option<HeaderValue> {
        let origin = headers.get(ORIGIN)?;
        self.origins
            .contains(&Origin::of(origin)?)
            .then(|| origin.clone())
    }

    pub(super) fn is_authorised(&self, headers: &HeaderMap) -> bool {
        let Some(token) = &self.token else {
            return true;
        };
        let given = headers
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        given.is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer")
                && bool::from(given.trim().as_bytes().ct_eq(token.as_bytes()))
        })
    }
}

#[derive(PartialEq)]
struct Origin {
    secure: bool,
    host: String,
    port: u16,
}

impl Origin {
    fn of(header: &HeaderValue) -> Option<Self> {
        Self::parse(header.to_str().ok()?)
    }

    fn parse(text: &str) -> Option<Self> {
        let uri: Uri = text.parse().ok()?;
        let (secure, default_port) = match uri.scheme_str()? {
            "http" => (false, 80),
            "https" => (true, 443),
            _ => return None,
        };
        (uri.path() == "/").then_some(Self {
            secure,
            host: host_name(uri.authority()?.as_str())?,
            port: uri.port_u16().unwrap_or(default_port),
        })
    }
}

/// In lower case, without the port, which a proxy or a tunnel changes.
fn host_name(text: &str) -> Option<String> {
    let authority: Authority = text.parse().ok().filter(|_| !text.contains('@'))?;
    Some(authority.host().to_ascii_lowercase())
}

fn address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || address(host).is_some_and(|address| address.to_canonical().is_loopback())
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
    const EVERYWHERE: IpAddr = IpAddr::V4(Ipv4Addr::UNSPECIFIED);
    const TOKEN: &str = "0123456789abcdef";

    fn access(address: IpAddr) -> Access {
        let (hosts, origins) = (["CAS.example"], ["https://app.example/"]);
        Access::new(address, Some(TOKEN.into()), &hosts, &origins).unwrap()
    }

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        pairs
            .iter()
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
            .collect()
    }

    #[test]
    fn hosts() {
        for (host, on_loopback, elsewhere) in [
            ("LocalHost:80", true, true),
            ("127.0.0.1:8000", true, true),
            ("[::1]:8000", true, true),
            ("cas.example:443", true, true),
            ("192.0.2.7:8000", false, true),
            ("other.example", false, false),
            ("localhost.other.example", false, false),
            ("127.0.0.1.other.example", false, false),
            ("other.example@localhost", false, false),
            ("", false, false),
        ] {
            let passes = |address| {
                access(address)
                    .check_site(&headers(&[("host", host)]))
                    .is_ok()
            };
            assert_eq!(
                (passes(LOOPBACK), passes(EVERYWHERE)),
                (on_loopback, elsewhere),
                "{host}"
            );
        }
        for unclear in [&[][..], &[("host", "localhost"), ("host", "other.example")]] {
            assert!(access(LOOPBACK).check_site(&headers(unclear)).is_err());
        }
    }

    #[test]
    fn origins() {
        for (origin, passes, named) in [
            ("http://localhost:6274", true, false),
            ("https://app.example", true, true),
            ("https://app.example:443", true, true),
            ("http://app.example", false, false),
            ("https://app.example:8443", false, false),
            ("http://localhost.other.example", false, false),
            ("http://192.0.2.7", false, false),
            ("null", false, false),
        ] {
            let (access, headers) = (
                access(EVERYWHERE),
                headers(&[("host", "localhost"), ("origin", origin)]),
            );
            assert_eq!(access.check_site(&headers).is_ok(), passes, "{origin}");
            assert_eq!(access.named_origin(&headers).is_some(), named, "{origin}");
        }
    }

    #[test]
    fn tokens() {
        for (given, passes) in [
            ("Bearer 0123456789abcdef", true),
            ("bearer  0123456789abcdef", true),
            ("Bearer 0123456789abcde", false),
            ("Bearer 0123456789abcdefg", false),
            ("Bearer 0123456789abcdeF", false),
            ("Basic 0123456789abcdef", false),
            ("Bearer ", false),
        ] {
            let headers = headers(&[("authorization", given)]);
            assert_eq!(access(LOOPBACK).is_authorised(&headers), passes, "{given}");
        }
        assert!(!access(LOOPBACK).is_authorised(&HeaderMap::new()));
    }

    #[test]
    fn unsafe_or_unclear_settings_are_refused() {
        assert!(Access::new(LOOPBACK, None, &[], &[]).is_ok());
        assert!(Access::new(EVERYWHERE, None, &[], &[]).is_err());
        assert!(Access::new(LOOPBACK, Some(String::new()), &[], &[]).is_err());
        assert!(Access::new(LOOPBACK, None, &["https://cas.example"], &[]).is_err());
        assert!(Access::new(LOOPBACK, None, &["*"], &[]).is_err());
        assert!(Access::new(LOOPBACK, None, &[], &["app.example"]).is_err());
    }
}
