//! Which proxy a request goes through, by git's rules.

use std::net::IpAddr;

use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

use super::Failure;
use crate::process::environment::variable;

/// `configured` is git's `http.proxy`, where an empty value means none.
pub fn for_address(address: &Uri, configured: Option<&str>) -> Result<Option<Proxy>, Failure> {
    let Some(chosen) = choose(address, configured, variable) else { return Ok(None) };
    // The message leaves the proxy's address out, since it may hold a password.
    let proxy = Proxy::new(&chosen).map_err(|_| Failure::Unreached("the proxy's address is not valid".to_owned()))?;
    Ok(matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https).then_some(proxy))
}

fn choose(address: &Uri, configured: Option<&str>, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let either_case = |name: &str| variable(name).or_else(|| variable(&name.to_uppercase()));
    let scheme = address.scheme_str()?;
    let proxy = match configured {
        Some("") => None,
        Some(configured) => Some(configured.to_owned()),
        None => either_case(&format!("{scheme}_proxy")).or_else(|| either_case("all_proxy")),
    };
    let (host, exceptions) = (address.host()?.to_lowercase(), either_case("no_proxy").unwrap_or_default());
    let port = address.port_u16().unwrap_or(if scheme == "https" { 443 } else { 80 });
    proxy.filter(|_| !exceptions.to_lowercase().split([',', ' ']).any(|exception| covers(exception, &host, port)))
}

/// An exception is `*`, a domain with all below it, an IP address or a range of them. It may end in a port.
fn covers(exception: &str, host: &str, port: u16) -> bool {
    let without_port = exception.strip_suffix(&format!(":{port}")).unwrap_or(exception);
    if let Some(address) = ip_address(host) {
        return exception == "*" || is_in_range(address, without_port);
    }
    let domain = without_port.trim_start_matches('*').trim_matches('.');
    let below = host.trim_end_matches('.').strip_suffix(domain).filter(|_| !domain.is_empty());
    exception == "*" || below.is_some_and(|below| below.is_empty() || below.ends_with('.'))
}

fn ip_address(text: &str) -> Option<IpAddr> {
    text.trim_matches(['[', ']']).parse().ok()
}

fn is_in_range(address: IpAddr, range: &str) -> bool {
    let (first, bits) = range.split_once('/').unwrap_or((range, "128"));
    let shared_bits = match (address, ip_address(first)) {
        (address, Some(first)) if address == first => return true,
        (IpAddr::V4(address), Some(IpAddr::V4(first))) => (address.to_bits() ^ first.to_bits()).leading_zeros(),
        (IpAddr::V6(address), Some(IpAddr::V6(first))) => (address.to_bits() ^ first.to_bits()).leading_zeros(),
        _ => return false,
    };
    bits.parse().is_ok_and(|bits: u32| shared_bits >= bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(address: &str, configured: Option<&str>, set: &[(&str, &str)]) -> Option<String> {
        let variable = |name: &str| set.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned());
        choose(&address.parse().unwrap(), configured, variable)
    }

    #[test]
    fn the_scheme_picks_the_variable() {
        let set = [("HTTPS_PROXY", "upper"), ("https_proxy", "lower"), ("ALL_PROXY", "all")];
        assert_eq!(chosen("https://a.test", None, &set).as_deref(), Some("lower"));
        assert_eq!(chosen("http://a.test", None, &set).as_deref(), Some("all"));
        assert_eq!(chosen("http://a.test", None, &set[..2]), None);
        assert_eq!(chosen("https://a.test", Some("git's"), &set).as_deref(), Some("git's"));
        assert_eq!(chosen("https://a.test", Some(""), &set), None);
    }

    #[test]
    fn exceptions_cover_domains_ports_and_ranges() {
        for (address, exceptions, is_direct) in [
            ("https://git.a.test", "b.test, A.test", true),
            ("https://a.test", ".a.test", true),
            ("https://git.a.test", "*.a.test", true),
            ("https://nota.test", "a.test,", false),
            ("https://a.test", "a.test:443", true),
            ("https://a.test:8443", "a.test:443", false),
            ("https://10.1.2.3", "10.0.0.0/8", true),
            ("https://11.1.2.3", "10.0.0.0/8,2.3", false),
            ("https://[::1]", "::1", true),
            ("https://a.test", "*", true),
        ] {
            let proxy = chosen(address, None, &[("https_proxy", "proxy"), ("NO_PROXY", exceptions)]);
            assert_eq!(proxy.is_none(), is_direct, "{address} with {exceptions}");
        }
    }
}
