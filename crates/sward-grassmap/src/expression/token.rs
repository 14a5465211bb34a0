//! Cuts an expression into numbers, words, quoted names and signs.

use super::{Mistake, Result};

const MOST_CHARACTERS: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind<'a> {
    Number(f64),
    Word(&'a str),
    Quoted(String),
    Sign(char),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind<'a>,
    pub at: usize,
}

impl std::fmt::Display for Kind<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => write!(f, "the number {number}"),
            Self::Word(word) => write!(f, "`{word}`"),
            Self::Quoted(text) => write!(f, "{text:?}"),
            Self::Sign(sign) => write!(f, "`{sign}`"),
            Self::End => f.write_str("the end"),
        }
    }
}

/// Letters, digits and `_`, with the accents and other marks that many scripts write as characters of their own.
fn is_in_word(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

/// Whether a name can stand in an expression as it is.
pub(super) fn is_word(name: &str) -> bool {
    name.chars().all(is_in_word) && name.starts_with(|first: char| !first.is_ascii_digit())
}

/// The last token is always [`Kind::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>> {
    if let Some((at, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        let problem =
            format!("an expression may have at most {MOST_CHARACTERS} characters; split it into named masks");
        return Err(Mistake::new(at, problem));
    }
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let at = text.len() - rest.len();
        let (kind, length) = token(first, rest).map_err(|problem| Mistake::new(at, problem))?;
        tokens.push(Token { kind, at });
        rest = rest[length..].trim_start();
    }
    tokens.push(Token { kind: Kind::End, at: text.trim_end().len() });
    Ok(tokens)
}

/// The token that some text starts with, and its length in bytes.
fn token(first: char, text: &str) -> std::result::Result<(Kind<'_>, usize), String> {
    match first {
        '+' | '-' | '*' | '/' | '(' | ')' | ',' => Ok((Kind::Sign(first), 1)),
        // The minus sign of typeset text, and the dash that word processors put in its place.
        '−' | '–' => Ok((Kind::Sign('-'), first.len_utf8())),
        '"' | '\'' => quoted(first, text),
        '0'..='9' | '.' => number(text),
        _ if is_in_word(first) => {
            let length = text.find(|character| !is_in_word(character)).unwrap_or(text.len());
            Ok((Kind::Word(&text[..length]), length))
        }
        '<' | '>' | '=' => {
            Err(format!("there is no `{first}`; a threshold is a ramp, as in `ramp(slope, 30, 35)`"))
        }
        _ => Err(format!("{first:?} has no meaning in an expression")),
    }
}

fn number(text: &str) -> std::result::Result<(Kind<'_>, usize), String> {
    let goes_on = |&(at, character): &(usize, char)| {
        is_in_word(character)
            || character == '.'
            || matches!(character, '+' | '-') && text[..at].ends_with(['e', 'E'])
    };
    let length = text.char_indices().find(|next| !goes_on(next)).map_or(text.len(), |(at, _)| at);
    match text[..length].parse::<f64>() {
        Ok(number) if number.is_finite() => Ok((Kind::Number(number), length)),
        _ => Err(format!("`{}` is not a finite number", &text[..length])),
    }
}

/// A backslash takes the next character as it is.
fn quoted(quote: char, text: &str) -> std::result::Result<(Kind<'_>, usize), String> {
    let mut name = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => name.extend(characters.next().map(|(_, escaped)| escaped)),
            _ if character == quote => return Ok((Kind::Quoted(name), at + 1)),
            _ => name.push(character),
        }
    }
    Err("this quote is never closed".into())
}
