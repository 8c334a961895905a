//! Reads the numbers in flags.

/// A value, or what to write instead.
pub type Parsed<T> = Result<T, String>;

pub fn number(text: &str) -> Parsed<f64> {
    /// Beyond any place, speed or time of use, and small enough that no arithmetic overflows.
    const LARGEST: f64 = 1e9;
    (text.trim().parse().ok())
        .filter(|number: &f64| number.abs() <= LARGEST)
        .ok_or_else(|| format!("`{text}` is not a number between -{LARGEST:e} and {LARGEST:e}"))
}

pub fn number_in(text: &str, range: std::ops::RangeInclusive<f64>) -> Parsed<f64> {
    (number(text).ok().filter(|it| range.contains(it)))
        .ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
}

/// `N` numbers with commas between. Any other count gives `remedy`.
pub fn numbers<const N: usize>(text: &str, remedy: &str) -> Parsed<[f64; N]> {
    let numbers: Vec<f64> = text.split(',').map(number).collect::<Parsed<_>>()?;
    numbers.try_into().map_err(|_| remedy.into())
}
