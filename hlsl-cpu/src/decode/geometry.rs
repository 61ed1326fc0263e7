//! Expands the operations on whole vectors and matrices by the formulas of their specifications.
//!
//! A matrix is its columns, one after another.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::code::Code;
use super::scalars::{self, SELECT, basic};
use super::values::Operand;
use crate::program::number::from_float;
use crate::program::{Register, ZERO};

/// Writes arithmetic on floats of one width.
struct Floats<'a> {
    code: &'a mut Code,
    bits: u32,
}

impl Floats<'_> {
    fn number(&mut self, value: f64) -> Register {
        self.code.constant(from_float(value, self.bits))
    }

    fn one(&mut self, op: Op, operands: &[Register]) -> Register {
        self.code.apply(basic(op, self.bits), operands)
    }

    fn each(&mut self, op: Op, left: &[Register], right: &[Register]) -> Vec<Register> {
        self.code.each(basic(op, self.bits), &[left, right])
    }

    fn sqrt(&mut self, value: Register) -> Register {
        self.code.apply(scalars::extended(Glsl::Sqrt, self.bits).expect("an operation on scalars"), &[value])
    }

    fn dot(&mut self, left: &[Register], right: &[Register]) -> Register {
        let products = self.each(Op::FMul, left, right);
        self.code.reduce(basic(Op::FAdd, self.bits), &products)
    }

    fn length(&mut self, vector: &[Register]) -> Register {
        if let [_] = vector {
            return self.code.apply(scalars::extended(Glsl::FAbs, self.bits).expect("an operation on scalars"), vector);
        }
        let square = self.dot(vector, vector);
        self.sqrt(square)
    }

    /// `a * b - c * d`.
    fn difference_of_products(&mut self, [a, b, c, d]: [&[Register]; 4]) -> Vec<Register> {
        let (left, right) = (self.each(Op::FMul, a, b), self.each(Op::FMul, c, d));
        self.each(Op::FSub, &left, &right)
    }

    fn matrix_times_vector(&mut self, matrix: &Operand, vector: &[Register]) -> Vec<Register> {
        let row = |row| matrix.registers.iter().copied().skip(row).step_by(matrix.rows).collect::<Vec<_>>();
        (0..matrix.rows).map(|index| self.dot(&row(index), vector)).collect()
    }

    /// The determinant of the matrix without one row and one column, with the sign of that place.
    fn cofactor(&mut self, matrix: &[Register], size: usize, row: usize, column: usize) -> Register {
        let kept = (0..size * size).filter(|index| index / size != column && index % size != row);
        let minor = self.determinant(&kept.map(|index| matrix[index]).collect::<Vec<_>>(), size - 1);
        if (row + column) & 1 == 0 { minor } else { self.one(Op::FNegate, &[minor]) }
    }

    fn determinant(&mut self, matrix: &[Register], size: usize) -> Register {
        if size == 1 {
            return matrix[0];
        }
        let cofactors: Vec<_> = (0..size).map(|row| self.cofactor(matrix, size, row, 0)).collect();
        self.dot(&matrix[..size], &cofactors)
    }

    fn refract(&mut self, incident: &[Register], normal: &[Register], ratio: Register) -> Vec<Register> {
        let (one, cosine) = (self.number(1.0), self.dot(normal, incident));
        let sine_squared = self.difference_of_products([&[one], &[one], &[cosine], &[cosine]]);
        let ratio_squared = self.one(Op::FMul, &[ratio, ratio]);
        let k = self.difference_of_products([&[one], &[one], &[ratio_squared], &sine_squared])[0];
        let (scaled, root) = (self.one(Op::FMul, &[ratio, cosine]), self.sqrt(k));
        let along_normal = self.one(Op::FAdd, &[scaled, root]);
        let refracted = self.difference_of_products([&[ratio], incident, &[along_normal], normal]);
        let is_reflected = self.one(Op::FOrdLessThan, &[k, ZERO]);
        self.code.each(SELECT, &[&[is_reflected], &[ZERO], &refracted])
    }
}

pub(super) fn product(code: &mut Code, op: Op, operands: &[Operand]) -> Option<Vec<Register>> {
    let [left, right] = operands else { return None };
    let mut floats = Floats { code, bits: left.scalar.bits };
    let columns = right.registers.chunks(right.rows);
    Some(match op {
        Op::Dot | Op::VectorTimesMatrix => columns.map(|column| floats.dot(&left.registers, column)).collect(),
        Op::MatrixTimesVector | Op::MatrixTimesMatrix => {
            columns.flat_map(|column| floats.matrix_times_vector(left, column)).collect()
        }
        Op::OuterProduct => {
            right.registers.iter().flat_map(|&by| floats.each(Op::FMul, &left.registers, &[by])).collect()
        }
        _ => return None,
    })
}

pub(super) fn extended(code: &mut Code, op: Glsl, operands: &[Operand]) -> Option<Vec<Register>> {
    let mut floats = Floats { code, bits: operands[0].scalar.bits };
    let (size, vectors) = (operands[0].rows, operands.iter().map(|it| &it.registers[..]).collect::<Vec<_>>());
    Some(match (op, &vectors[..]) {
        (Glsl::Length, [vector]) => vec![floats.length(vector)],
        (Glsl::Distance, [from, to]) => {
            let between = floats.each(Op::FSub, from, to);
            vec![floats.length(&between)]
        }
        (Glsl::Normalize, [vector]) => {
            let length = floats.length(vector);
            floats.each(Op::FDiv, vector, &[length])
        }
        (Glsl::Cross, &[&[ax, ay, az], &[bx, by, bz]]) => {
            floats.difference_of_products([&[ay, az, ax], &[bz, bx, by], &[az, ax, ay], &[by, bz, bx]])
        }
        (Glsl::FaceForward, [normal, incident, reference]) => {
            let cosine = floats.dot(reference, incident);
            let (faces, flipped) =
                (floats.one(Op::FOrdLessThan, &[cosine, ZERO]), floats.each(Op::FNegate, normal, &[]));
            floats.code.each(SELECT, &[&[faces], normal, &flipped])
        }
        (Glsl::Reflect, [incident, normal]) => {
            let (one, cosine) = (floats.number(1.0), floats.dot(normal, incident));
            let twice = floats.one(Op::FAdd, &[cosine, cosine]);
            floats.difference_of_products([&[one], incident, &[twice], normal])
        }
        (Glsl::Refract, [incident, normal, ratio]) if operands[2].scalar.bits == floats.bits => {
            floats.refract(incident, normal, *ratio.first()?)
        }
        (Glsl::Determinant, [matrix]) if matrix.len() == size * size => vec![floats.determinant(matrix, size)],
        (Glsl::MatrixInverse, [matrix]) if size > 1 && matrix.len() == size * size => {
            let adjugate: Vec<_> =
                (0..size * size).map(|at| floats.cofactor(matrix, size, at / size, at % size)).collect();
            let determinant = floats.determinant(matrix, size);
            floats.each(Op::FDiv, &adjugate, &[determinant])
        }
        _ => return None,
    })
}
