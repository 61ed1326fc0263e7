//! Spells the math functions, derivatives and wave operations.

use super::Writer;
use crate::back::wgsl::expression::Expression;
use crate::gpu::operation::{Combiner, Derivative, Math, QuadAxis, Scan, Wave};
use crate::ir::{Op, Type, Value};
use crate::options::Reader;

/// The most invocations that a wave can have.
const WIDEST_WAVE: u64 = 128;

impl Writer<'_, '_> {
    pub(super) fn math(&mut self, op: Math, ty: Type, operands: &[Value]) -> Expression {
        use Math::*;
        let name = match op {
            MatrixTimesScalar => {
                let sides = self.arguments(operands);
                return Expression::infix(&sides[0], "*", &sides[1]);
            }
            MatrixTimesVector | VectorTimesMatrix | MatrixTimesMatrix => {
                return self.product(op, operands[0], operands[1]);
            }
            Clamp | ClampIgnoringNan
                if ty.lane_kind().is_float() && self.is_all(operands[1], 0.0) && self.is_all(operands[2], 1.0) =>
            {
                return Expression::call("saturate", &self.arguments(&operands[..1]));
            }
            MinIgnoringNan => "min",
            MaxIgnoringNan => "max",
            ClampIgnoringNan => "clamp",
            RoundEven => "round",
            InverseSqrt => "inverseSqrt",
            Lerp => "mix",
            CountBits => "countOneBits",
            ReverseBits => "reverseBits",
            FirstBitHigh => "firstLeadingBit",
            FirstBitLow => "firstTrailingBit",
            ExtractBits => "extractBits",
            InsertBits => "insertBits",
            PackHalves => "pack2x16float",
            UnpackHalves => "unpack2x16float",
            DotBytes if ty == Type::I32 => "dot4I8Packed",
            DotBytes => "dot4U8Packed",
            FaceForward => "faceForward",
            // The rest have the same names.
            _ => &format!("{op:?}").to_lowercase(),
        };
        let mut arguments = self.arguments(operands);
        // WGSL refuses constant bounds that are the wrong way round.
        let bounds = match op {
            Clamp | ClampIgnoringNan => Some(1),
            SmoothStep => Some(0),
            _ => None,
        };
        if let Some(low) = bounds
            && let (Some(lows), Some(highs)) = (self.lanes(operands[low]), self.lanes(operands[low + 1]))
            && lows.iter().zip(highs).any(|(low, high)| low.as_f64() >= high.as_f64())
        {
            arguments[low] = self.at_run_time(operands[low]);
        }
        Expression::call(name, &arguments)
    }

    fn is_all(&self, value: Value, wanted: f64) -> bool {
        self.out.ir.constants.splat(value).is_some_and(|number| number.as_f64() == wanted)
    }

    /// HLSL's rows are WGSL's columns, so the factors change places. Beside a vector, a transposition undoes that.
    fn product(&mut self, op: Math, left: Value, right: Value) -> Expression {
        let transposed = |value| match self.function.definition(value) {
            Some((Op::Math(Math::Transpose), inst)) if self.plan.is_nested(inst) => {
                Some(self.function.operand(inst, 0))
            }
            _ => None,
        };
        let factors = match (op, transposed(left), transposed(right)) {
            (Math::MatrixTimesVector, Some(matrix), _) => [matrix, right],
            (Math::VectorTimesMatrix, _, Some(matrix)) => [left, matrix],
            _ => [right, left],
        };
        let factors = self.arguments(&factors);
        Expression::infix(&factors[0], "*", &factors[1])
    }

    pub(super) fn derivative(&mut self, op: Derivative, x: Value) -> Expression {
        self.allow_derivatives_in_branches();
        let name = match op {
            Derivative::X => "dpdx",
            Derivative::Y => "dpdy",
            Derivative::CoarseX => "dpdxCoarse",
            Derivative::CoarseY => "dpdyCoarse",
            Derivative::FineX => "dpdxFine",
            Derivative::FineY => "dpdyFine",
            Derivative::Width => "fwidth",
        };
        Expression::call(name, &[self.value(x)])
    }

    /// HLSL lets a shader sample in any branch, and leaves the outcome to its author.
    pub(super) fn allow_derivatives_in_branches(&mut self) {
        self.out.diagnostics.insert("derivative_uniformity");
    }

    pub(super) fn wave(&mut self, op: Wave, operands: &[Value]) -> Expression {
        self.out.enable_subgroups();
        if self.out.reader == Reader::Browser {
            self.out.diagnostics.insert("subgroup_uniformity");
        }
        let name = match op {
            Wave::All => "subgroupAll",
            Wave::Any => "subgroupAny",
            Wave::Ballot => "subgroupBallot",
            Wave::ReadFirst => "subgroupBroadcastFirst",
            Wave::ReadLane => "subgroupShuffle",
            Wave::Combine(Combiner::Sum, Scan::Whole) => "subgroupAdd",
            Wave::Combine(Combiner::Product, Scan::Whole) => "subgroupMul",
            Wave::Combine(Combiner::Sum, _) => "subgroupExclusiveAdd",
            Wave::Combine(Combiner::Product, _) => "subgroupExclusiveMul",
            Wave::Combine(combiner, _) => &format!("subgroup{combiner:?}"),
            Wave::QuadReadLane => "quadBroadcast",
            Wave::QuadReadAcross(QuadAxis::X) => "quadSwapX",
            Wave::QuadReadAcross(QuadAxis::Y) => "quadSwapY",
            Wave::QuadReadAcross(QuadAxis::Diagonal) => "quadSwapDiagonal",
            other => unreachable!("{other:?} is left after the passes"),
        };
        let mut arguments = self.values(operands);
        // WGSL refuses a constant lane that cannot exist.
        if let Some(lane) = operands.get(1).and_then(|&lane| self.lanes(lane)) {
            let lanes = if op == Wave::QuadReadLane { 4 } else { WIDEST_WAVE };
            arguments[1] = Expression::primary(format!("{}u", lane[0].bits % lanes));
        }
        Expression::call(name, &arguments)
    }
}
