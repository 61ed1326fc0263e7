//! What a program must compute.

use std::ops::ControlFlow;

use super::program::*;

/// By member, then index.
type State = [[u32; 4]; 4];

fn fresh(x: u32) -> State {
    [0, 4, 8, 12].map(|first| [0, 1, 2, 3].map(|index| x.wrapping_add(first + index)))
}

pub fn run(program: &Program, thread: u32) -> u32 {
    let mut machine = Machine { program, total: 1 };
    machine.note(thread);
    let mut state = fresh(thread * 7);
    machine.call(program.functions.len() - 1, &mut state, matches!(program.home, Home::GroupShared | Home::Buffer));
    state.as_flattened().iter().for_each(|value| machine.note(*value));
    machine.total
}

struct Machine<'p> {
    program: &'p Program,
    total: u32,
}

struct Frame {
    /// By owner.
    states: [State; 2],
    counters: [u32; 8],
    /// Whether the caller's state is in memory that other invocations can see, and so is never copied.
    is_in_memory: bool,
}

enum Jump {
    Break,
    Continue,
    Return(u32),
}

impl Machine<'_> {
    fn note(&mut self, value: u32) {
        self.total = self.total.wrapping_mul(31).wrapping_add(value);
    }

    /// Notes the result.
    fn call(&mut self, function: usize, shared: &mut State, is_in_memory: bool) {
        let mut frame = Frame { states: [fresh(self.total), *shared], counters: [0; 8], is_in_memory };
        let jump = self.block(&self.program.functions[function], &mut frame);
        *shared = frame.states[Owner::Shared as usize];
        self.note(if let ControlFlow::Break(Jump::Return(value)) = jump { value } else { 0 });
    }

    fn block(&mut self, statements: &[Statement], frame: &mut Frame) -> ControlFlow<Jump> {
        statements.iter().try_for_each(|statement| self.statement(statement, frame))
    }

    fn statement(&mut self, statement: &Statement, frame: &mut Frame) -> ControlFlow<Jump> {
        match statement {
            Statement::Assign(place, value) => {
                let (index, value) = (frame.index(place), frame.value(value));
                frame.states[place.owner as usize][place.member as usize][index] = value;
            }
            Statement::Note(value) => self.note(frame.value(value)),
            Statement::Copy(from, member) => {
                frame.states[from.other() as usize][*member as usize] = frame.states[*from as usize][*member as usize];
            }
            Statement::Swizzle(owner) => frame.states[*owner as usize][Member::Vector as usize].swap(0, 2),
            Statement::Call(function, owner) => {
                let is_in_memory = frame.lies_in_memory(*owner);
                self.call(*function, &mut frame.states[*owner as usize], is_in_memory)
            }
            Statement::Bump(first, second) => {
                let (a, b, is_in_memory) = (frame.index(first), frame.index(second), frame.lies_in_memory(first.owner));
                let words = &mut frame.states[first.owner as usize][first.member as usize];
                let copy = words[b];
                words[a] = words[a].wrapping_add(1);
                words[b] = if is_in_memory { words[b] } else { copy }.wrapping_add(2);
            }
            Statement::MaybeSet(owner, test) if frame.holds(test) => {
                let [scalars, lanes, ..] = &mut frame.states[*owner as usize];
                (scalars[1], lanes[1], lanes[3]) = (5, 6, 6);
            }
            Statement::MaybeSet(..) => {}
            Statement::If(test, then, otherwise) => {
                self.block(if frame.holds(test) { then } else { otherwise }, frame)?
            }
            Statement::Loop { depth, count, body, .. } => {
                for counter in 0..*count {
                    frame.counters[*depth] = counter;
                    match self.block(body, frame) {
                        ControlFlow::Break(Jump::Break) => break,
                        ControlFlow::Break(Jump::Continue) => {}
                        other => other?,
                    }
                }
            }
            Statement::Switch(selector, cases) => {
                let first = (frame.value(selector) as usize % 4).min(cases.len() - 1);
                match cases[first..].iter().try_for_each(|case| self.block(case, frame)) {
                    ControlFlow::Break(Jump::Break) => {}
                    other => other?,
                }
            }
            Statement::Break => return ControlFlow::Break(Jump::Break),
            Statement::Continue => return ControlFlow::Break(Jump::Continue),
            Statement::Return(value) => return ControlFlow::Break(Jump::Return(frame.value(value))),
        }
        ControlFlow::Continue(())
    }
}

impl Frame {
    fn lies_in_memory(&self, owner: Owner) -> bool {
        self.is_in_memory && matches!(owner, Owner::Shared)
    }

    fn index(&self, place: &Place) -> usize {
        self.value(&place.index) as usize % 4
    }

    fn value(&self, expr: &Expr) -> u32 {
        match expr {
            Expr::Constant(value) => *value,
            Expr::Counter(depth) => self.counters[*depth],
            Expr::Read(place) => self.states[place.owner as usize][place.member as usize][self.index(place)],
            Expr::Choice(test, if_true, if_false) => self.value(if self.holds(test) { if_true } else { if_false }),
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                match operator {
                    Operator::Add => left.wrapping_add(right),
                    Operator::Subtract => left.wrapping_sub(right),
                    Operator::Multiply => left.wrapping_mul(right),
                    Operator::Xor => left ^ right,
                    Operator::And => left & right,
                    Operator::ShiftRight => left.wrapping_shr(right),
                }
            }
        }
    }

    fn holds(&self, test: &Test) -> bool {
        match test {
            Test::Divisible(value) => self.value(value).is_multiple_of(3),
            Test::Less(left, right) => self.value(left) < self.value(right),
            Test::Not(test) => !self.holds(test),
            Test::Both(left, right) => self.holds(left) && self.holds(right),
            Test::Either(left, right) => self.holds(left) || self.holds(right),
        }
    }
}
