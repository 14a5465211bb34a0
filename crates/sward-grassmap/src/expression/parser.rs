//! The grammar: sums of products of signed terms.

use std::sync::Arc;

use super::node::{self, Value};
use super::scope::Scope;
use super::terms::{self, Argument};
use super::token::{Kind, Token, tokens};
use super::{Mistake, Result};

const MOST_BRACKETS: usize = 64;
/// In the longest chain of operations, with those of the named masks. It bounds every walk through the graph.
const MOST_DEPTH: usize = 512;
/// In layer samples. Working a mask out takes memory by the square of this.
const MOST_REACH: i32 = 1024;
/// Every value fits an `f32` with room to spare, so none is ever infinite or NaN.
const GREATEST_VALUE: f64 = 1e18;

pub(super) fn parse(scope: Scope<'_>) -> Result<Value> {
    let mut parser = Parser { tokens: tokens(scope.text)?, next: 0, brackets: 0, scope };
    let value = parser.sum()?;
    parser.expect(&Kind::End, "an operator or the end")?;
    Ok(value)
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    /// How many are open.
    brackets: usize,
    scope: Scope<'a>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next.min(self.tokens.len() - 1)]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek().clone();
        self.next += 1;
        token
    }

    /// Takes the next token if it is one of some signs, and gives that with its place.
    fn take_sign(&mut self, signs: &str) -> Option<(char, usize)> {
        let Kind::Sign(sign) = self.peek().kind else { return None };
        signs.contains(sign).then(|| (sign, self.take().at))
    }

    fn expect(&mut self, kind: &Kind<'_>, wanted: &str) -> Result<()> {
        let found = self.take();
        if found.kind == *kind { Ok(()) } else { Err(unexpected(&found, wanted)) }
    }

    fn sum(&mut self) -> Result<Value> {
        let mut sum = self.product()?;
        while let Some((sign, at)) = self.take_sign("+-") {
            let combine = if sign == '+' { node::add } else { node::subtract };
            sum = within_limits(combine(&sum, &self.product()?), at)?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Value> {
        let mut product = self.signed()?;
        while let Some((sign, at)) = self.take_sign("*/") {
            let mut factor = self.signed()?;
            if sign == '/' {
                factor = match factor.as_constant() {
                    Some(divisor) if divisor.abs() >= 1.0 / GREATEST_VALUE => node::constant(1.0 / divisor),
                    Some(_) => return Err(Mistake::new(at, "this divides by zero")),
                    None => return Err(Mistake::new(at, "`/` needs a constant on its right")),
                };
            }
            product = within_limits(node::multiply(&product, &factor), at)?;
        }
        Ok(product)
    }

    fn signed(&mut self) -> Result<Value> {
        let mut scale = 1.0;
        while let Some((sign, _)) = self.take_sign("+-") {
            scale *= if sign == '-' { -1.0 } else { 1.0 };
        }
        let at = self.peek().at;
        within_limits(node::affine(&self.term()?, scale, 0.0), at)
    }

    fn term(&mut self) -> Result<Value> {
        let token = self.take();
        match token.kind {
            Kind::Number(number) => Ok(node::constant(number)),
            Kind::Sign('(') => self.bracketed(token.at, "an operator or `)`", Self::sum),
            Kind::Word(word) if self.take_sign("(").is_some() => {
                let term = terms::find(word, token.at, self.scope)?;
                let arguments = self.bracketed(token.at, "an operator, `,` or `)`", Self::arguments)?;
                term.call(token.at, &arguments, self.scope)
            }
            Kind::Word(word) => self.scope.value(word, token.at),
            Kind::Quoted(name) => {
                Err(Mistake::new(token.at, format!("write `layer({name:?})` for a name in quotes")))
            }
            _ => Err(unexpected(&token, "a number, a name or `(`")),
        }
    }

    /// Reads what follows an opening bracket, and then the closing one.
    fn bracketed<T>(&mut self, at: usize, wanted: &str, inside: fn(&mut Self) -> Result<T>) -> Result<T> {
        if self.brackets == MOST_BRACKETS {
            return Err(Mistake::new(at, format!("brackets may be at most {MOST_BRACKETS} deep")));
        }
        self.brackets += 1;
        let inside = inside(self)?;
        self.brackets -= 1;
        self.expect(&Kind::Sign(')'), wanted).map(|()| inside)
    }

    fn arguments(&mut self) -> Result<Vec<(Argument, usize)>> {
        let mut arguments = Vec::new();
        let mut has_more = self.peek().kind != Kind::Sign(')');
        while has_more {
            let at = self.peek().at;
            arguments.push((self.argument()?, at));
            has_more = self.take_sign(",").is_some();
        }
        Ok(arguments)
    }

    fn argument(&mut self) -> Result<Argument> {
        let is_alone =
            matches!(self.tokens.get(self.next + 1), Some(Token { kind: Kind::Sign(',' | ')'), .. }));
        let argument = match &self.peek().kind {
            Kind::Quoted(name) => Argument::Quoted(name.clone()),
            Kind::Word(word) if is_alone && self.scope.is_path(word) => Argument::Path(Arc::from(*word)),
            _ => return self.sum().map(Argument::Value),
        };
        self.next += 1;
        Ok(argument)
    }
}

fn unexpected(found: &Token<'_>, wanted: &str) -> Mistake {
    Mistake::new(found.at, format!("expected {wanted}, but found {}", found.kind))
}

fn within_limits(value: Value, at: usize) -> Result<Value> {
    let reach = value.reach[0].max(value.reach[1]);
    let problem = if value.depth > MOST_DEPTH {
        format!("a chain of operations may be at most {MOST_DEPTH} long, with those of the named masks")
    } else if reach > MOST_REACH {
        format!(
            "this reads {reach} layer samples away, with all that it holds, and the limit is {MOST_REACH}"
        )
    } else if !value.range.iter().all(|end| end.abs() <= GREATEST_VALUE) || has_huge_constant(&value.op) {
        format!("this can exceed {GREATEST_VALUE:e}, which is the limit for any value")
    } else {
        return Ok(value);
    };
    Err(Mistake::new(at, problem))
}

/// A factor may be huge where the range is not, if what it scales is tiny.
fn has_huge_constant(op: &node::Op) -> bool {
    matches!(op, node::Op::Affine { scale, offset } if scale.abs().max(offset.abs()) > GREATEST_VALUE)
}
