//! Splits the text of a `style` attribute into declarations.

use cssparser::{Delimiter, ParseError, Parser, parse_important};

/// The name, value and importance of each well-formed declaration. Values are kept as they were written.
pub(super) fn parse_declarations(text: &str) -> Vec<(String, String, bool)> {
    let mut input = Parser::new(text);
    let mut declarations = Vec::new();
    while !input.is_exhausted() {
        declarations.extend(input.parse_until_after(Delimiter::Semicolon, parse_declaration).ok());
    }
    declarations
}

fn parse_declaration(input: &mut Parser<'_>) -> Result<(String, String, bool), ParseError<()>> {
    let name = input.expect_ident()?.to_string();
    input.expect_colon()?;
    input.skip_whitespace();
    let start = input.position();
    input.parse_until_before(Delimiter::Bang, |value| {
        value.expect_no_error_token().map_err(ParseError::<()>::from)
    })?;
    let value = input.slice_from(start).trim_end().to_owned();
    let important = input.try_parse(parse_important).is_ok();
    if value.is_empty() { Err(ParseError::custom(())) } else { Ok((name, value, important)) }
}

#[cfg(test)]
mod tests {
    use super::parse_declarations;

    #[test]
    fn splits_only_at_top_level_semicolons_and_skips_bad_declarations() {
        let parsed =
            parse_declarations("a: url('x;y') ; nonsense; b:; /* c: 1; */ d: f(1; 2) ! IMPORTANT");
        assert_eq!(
            parsed,
            [("a".into(), "url('x;y')".into(), false), ("d".into(), "f(1; 2)".into(), true)]
        );
    }
}
