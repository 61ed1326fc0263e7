//! Makes random programs.

use hlsl_tests::Random;

use super::program::*;

pub fn program(random: Random) -> Program {
    let mut generator = Generator { random, callees: 0, loops: 0, can_break: false };
    let function = |callees| {
        generator.callees = callees;
        (0..3).flat_map(|_| generator.block(3)).filter(|statement| !matches!(statement, Statement::Return(_))).collect()
    };
    let functions = (0..3).map(function).collect();
    Program { functions, home: generator.random.pick(&[Home::Local, Home::Static, Home::GroupShared, Home::Buffer]) }
}

struct Generator {
    random: Random,
    callees: usize,
    /// How many are around the code that is being made.
    loops: usize,
    can_break: bool,
}

impl Generator {
    fn block(&mut self, depth: u32) -> Vec<Statement> {
        let mut statements: Vec<_> = (0..self.random.below(3)).map(|_| self.statement(depth)).collect();
        statements.extend(match self.random.below(8) {
            0 | 1 if self.can_break => Some(Statement::Break),
            2 if self.loops > 0 => Some(Statement::Continue),
            3 => Some(Statement::Return(self.expr(1))),
            _ => None,
        });
        statements
    }

    fn breakable<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.can_break, true);
        let made = make(self);
        self.can_break = outer;
        made
    }

    fn statement(&mut self, depth: u32) -> Statement {
        match self.random.below(if depth == 0 { 7 } else { 15 }) {
            0 => Statement::Note(self.expr(2)),
            1 => Statement::Copy(self.owner(), self.member()),
            2 => Statement::Swizzle(self.owner()),
            3 if self.callees > 0 && self.loops < 2 => Statement::Call(self.random.below(self.callees), self.owner()),
            4 if self.random.below(2) == 0 => Statement::MaybeSet(self.owner(), self.test(1)),
            4 => {
                // Two of only four places, so that they are often the same.
                let (owner, member) = (self.owner(), self.member());
                let mut place =
                    || Place { owner, member, index: Box::new(Expr::Constant(self.random.below(2) as u32)) };
                Statement::Bump(place(), place())
            }
            3..=6 => Statement::Assign(self.place(1), self.expr(2)),
            7..=10 => Statement::If(self.test(2), self.block(depth - 1), self.block(depth - 1)),
            11..=13 => {
                self.loops += 1;
                let body = self.breakable(|this| this.block(depth - 1));
                self.loops -= 1;
                let kind = self.random.pick(&[LoopKind::For, LoopKind::Unrolled, LoopKind::DoWhile]);
                Statement::Loop { depth: self.loops, count: self.random.pick(&[1, 2, 3]), kind, body }
            }
            _ => {
                Statement::Switch(self.expr(1), self.breakable(|this| (0..3).map(|_| this.block(depth - 1)).collect()))
            }
        }
    }

    fn owner(&mut self) -> Owner {
        self.random.pick(&[Owner::Own, Owner::Shared])
    }

    fn member(&mut self) -> Member {
        self.random.pick(&[Member::Scalars, Member::Scalars, Member::Vector, Member::Array, Member::Pairs])
    }

    fn place(&mut self, depth: u32) -> Place {
        let member = self.member();
        let is_constant = matches!(member, Member::Scalars) || depth == 0 || self.random.below(2) == 0;
        let index = if is_constant { Expr::Constant(self.random.below(4) as u32) } else { self.expr(0) };
        Place { owner: self.owner(), member, index: Box::new(index) }
    }

    fn expr(&mut self, depth: u32) -> Expr {
        use Operator::*;
        match self.random.below(if depth == 0 { 5 } else { 10 }) {
            0 => Expr::Constant(self.random.pick(&[0, 1, 2, 5, 32, u32::MAX])),
            1 | 2 if self.loops > 0 => Expr::Counter(self.random.below(self.loops)),
            1..=4 => Expr::Read(self.place(depth)),
            5 => Expr::Choice(
                Box::new(self.test(depth - 1)),
                Box::new(self.expr(depth - 1)),
                Box::new(self.expr(depth - 1)),
            ),
            _ => {
                let operator = self.random.pick(&[Add, Subtract, Multiply, Xor, And, ShiftRight]);
                Expr::Binary(operator, Box::new(self.expr(depth - 1)), Box::new(self.expr(depth - 1)))
            }
        }
    }

    fn test(&mut self, depth: u32) -> Test {
        match self.random.below(if depth == 0 { 2 } else { 5 }) {
            0 => Test::Divisible(self.expr(depth)),
            1 => Test::Less(self.expr(depth), self.expr(depth)),
            2 => Test::Not(Box::new(self.test(depth - 1))),
            3 => Test::Both(Box::new(self.test(depth - 1)), Box::new(self.test(depth - 1))),
            _ => Test::Either(Box::new(self.test(depth - 1)), Box::new(self.test(depth - 1))),
        }
    }
}
