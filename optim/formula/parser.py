"""The grammar of formulas. Each method reads one level, from sums, which bind least, down to atoms."""

import math

from optim.formula.cursor import OPENERS, VALUE_BEGINS, Cursor
from optim.formula.expansion import expand
from optim.formula.names import CONSTANTS, arity
from optim.formula.source import Source
from optim.formula.tokens import Token
from optim.formula.tree import Call, Letter, Node, Numeral, Power, Product, Sum, call


def parse(source: Source) -> tuple[Node, tuple[str, ...]]:
    """The tree of the right-hand side, and the names of its variables."""
    tokens, variables = expand(source)
    return tree_of(source, tokens), variables


def tree_of(source: Source, tokens: list[Token]) -> Node:
    grammar = _Grammar(source, [*tokens, Token("end", "", len(source.text), len(source.text))])
    tree = grammar.sum()
    if grammar.peek().kind != "end":
        raise grammar.unexpected("an operator")
    return tree


def _product(factors: list[tuple[str, Node]]) -> Node:
    first = factors[0][1]
    return first if len(factors) == 1 else Product(first.place, tuple(factors))


def _is_constant(node: Node) -> bool:
    if isinstance(node, Product):
        return all(_is_constant(factor) for _, factor in node.factors)
    return isinstance(node, Numeral) or (isinstance(node, Letter) and node.name in CONSTANTS)


class _Grammar(Cursor):
    def sum(self) -> Node:
        place = self.peek().place
        terms: list[tuple[str, Node]] = []
        while not terms or self.peek().text in ("+", "-"):
            sign = self.take().text if self.peek().text in ("+", "-") else "+"
            terms.append((sign, self.product()))
        return terms[0][1] if len(terms) == 1 and terms[0][0] == "+" else Sum(place, tuple(terms))

    def product(self) -> Node:
        factors = [("*", self.factor())]
        while True:
            if self.peek().text in ("*", "/"):
                factors.append((self.take().text, self.factor()))
            elif self.at_operand():
                self.check_juxtaposition(factors)
                factors.append(("*", self.factor()))
            else:
                return _product(factors)

    def check_juxtaposition(self, factors: list[tuple[str, Node]]) -> None:
        """Refuse a product without a sign where readers would disagree on what it means."""
        previous, token, (sign, last) = self.peek(-1), self.peek(), factors[-1]
        if token.kind == "number":
            raise self.fault("An operator is missing before this number. Put *, ^ or + there.")
        if sign == "/" and not (isinstance(last, Numeral) and isinstance(factors[-2][1], Numeral)):
            raise self.fault("Is this factor above or below the line? Add brackets, as in x/(2y) or (x/2)y.")
        touches = previous.end == token.place and previous.kind != "sign" and token.kind == "letter"
        if touches and isinstance(last, Power) and last.base == Letter(0, "e"):
            raise self.fault("Is this factor in the exponent? Add brackets, as in e^(2x) or (e^2)x.")
        after_bars = any(isinstance(factor, Call) and factor.function == "abs" for _, factor in factors)
        if token.text == "|" and self.peek(1).text in ("+", "-") and after_bars:
            raise self.fault("These bars can be paired in two ways. Write abs(…) instead.")

    def factor(self) -> Node:
        """A power with any signs before it. -x^2 is -(x^2), and x^y^2 is x^(y^2)."""
        with self.deeper():
            place = self.peek().place
            if self.skip("-"):
                return Sum(place, (("-", self.factor()),))
            if self.skip("+"):
                return self.factor()
            base = self.atom()
            return Power(self.take().place, base, self.factor()) if self.peek().text == "^" else base

    def atom(self) -> Node:
        token = self.peek()
        if token.kind == "number":
            return self.number()
        if token.kind == "letter" and token.text != VALUE_BEGINS:
            return Letter(token.place, self.take().text)
        if token.text == "frac":
            return self.latex_fraction()
        if token.kind == "function":
            return self.application()
        if token.text not in (*OPENERS, "|", VALUE_BEGINS):
            raise self.unexpected("a number, a variable or a bracket")
        with self.brackets():
            inside = self.sum()
        return Call(token.place, "abs", (inside,)) if token.text == "|" else inside

    def number(self) -> Node:
        token = self.take()
        value = float(token.text)
        if math.isinf(value) or (value == 0 and token.text.partition("e")[0].strip("0.")):
            raise self.fault("This number is out of range. Sizes from 1e-308 to 1e308 can be used.", token)
        return Numeral(token.place, value)

    def latex_fraction(self) -> Node:
        place = self.take().place
        parts = []
        for _ in range(2):
            token = self.peek()
            if token.text != "{" and token.kind != "letter" and not (token.kind == "number" and len(token.text) == 1):
                raise self.unexpected("{")
            parts.append(self.atom())
        return call(place, "divide", parts)

    def application(self) -> Node:
        """A function with its arguments: sin(x), sin 2x, sin^2(x), log_2 x."""
        name = self.take()
        base = [self.script()] if name.text == "log" and self.skip("_") else []
        exponent = self.script() if self.skip("^") else None
        if exponent is not None and not isinstance(exponent, Numeral):
            raise self.fault(f"This could be an inverse or a power. Write {name.text}(x)^-1, or use arcsin etc.", name)
        if name.text == "sqrt" and self.peek().text == "[" and self.peek(3).text == "{":
            raise self.fault("Write this root as a power, such as x^(1/4), or as cbrt(x).")
        arguments = (self.arguments() if self.peek().text in OPENERS else [self.bare_argument(name)]) + base
        self.check_arguments(name, arguments)
        applied = call(name.place, name.text, arguments)
        return applied if exponent is None else Power(name.place, applied, exponent)

    def script(self) -> Node:
        """The raised or lowered part between a function's name and its argument."""
        with self.deeper():
            place = self.peek().place
            return Sum(place, (("-", self.atom()),)) if self.skip("-") else self.atom()

    def arguments(self) -> list[Node]:
        with self.brackets():
            arguments = [self.sum()]
            while self.skip(","):
                arguments.append(self.sum())
        return arguments

    def bare_argument(self, name: Token) -> Node:
        """Without brackets, a root takes one factor, and other functions also take the letters after it."""
        if not self.at_operand() and self.peek().text not in ("-", "|"):
            raise self.fault(f"{name.text} needs an argument, as in {name.text}(x).", name)
        factors = [("*", self.factor())]
        if name.text in ("sqrt", "cbrt"):
            return _product(factors)
        while self.peek().kind == "letter":
            self.check_juxtaposition(factors)
            factors.append(("*", self.factor()))
        # Nobody means sin(π)·(x + y) by sin π(x + y), but ln 2 (x + y) may well be meant so.
        if all(_is_constant(factor) for _, factor in factors) and (self.at_operand() or self.peek().text == "*"):
            raise self.fault(f"Does this belong to the argument of {name.text}? Put the argument in brackets.")
        return _product(factors)

    def check_arguments(self, name: Token, arguments: list[Node]) -> None:
        wanted, given = arity(name.text), len(arguments)
        if name.text == "log" and given == 2:
            if not isinstance(arguments[1], Numeral) and arguments[1] != Letter(0, "e"):
                raise self.fault("The base of log must be a number, as in log(x, 2). Write decimals as 0.5.", name)
        elif given != wanted and not (name.text in ("max", "min") and given > wanted):
            count = ("one argument", "two arguments", "three arguments")[wanted - 1]
            hint = " Write decimals as 0.5." if given > wanted else ""
            raise self.fault(f"{name.text} takes {count}, not {given}.{hint}", name)
