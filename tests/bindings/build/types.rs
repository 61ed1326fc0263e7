//! Random HLSL types, and the way to each scalar in one.

/// A linear congruential generator, which is enough to pick shapes.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

/// HLSL's name and Rust's.
pub type Scalar = (&'static str, &'static str);

const USUAL: &[Scalar] = &[("float", "f32"), ("float", "f32"), ("int", "i32"), ("uint", "u32"), ("bool", "bool")];
const WIDE_AND_NARROW: &[Scalar] = &[
    ("double", "f64"),
    ("int64_t", "i64"),
    ("uint64_t", "u64"),
    ("half", "f16"),
    ("int16_t", "i16"),
    ("uint16_t", "u16"),
];

pub enum Type {
    Scalar(Scalar),
    Vector(Scalar, usize),
    Matrix {
        scalar: Scalar,
        rows: usize,
        columns: usize,
        order: &'static str,
    },
    Array(Box<Type>, usize),
    /// An index into [`Types::structs`].
    Struct(usize),
}

/// One scalar of a value, as each language reaches it.
pub struct Leaf {
    pub scalar: Scalar,
    pub hlsl: String,
    pub rust: String,
}

/// Structs, each of which may hold earlier ones.
pub struct Types {
    pub structs: Vec<Vec<Type>>,
}

impl Types {
    pub fn new(random: &mut Random, has_all_widths: bool) -> Self {
        let scalars = [USUAL, if has_all_widths { WIDE_AND_NARROW } else { &[] }].concat();
        let members = |index| (0..2 + random.below(4)).map(|_| member(random, &scalars, index)).collect();
        Self { structs: (0..3).map(members).collect() }
    }

    pub fn declarations(&self) -> String {
        let declare = |(index, members): (usize, &Vec<Type>)| {
            let members =
                members.iter().enumerate().map(|(index, ty)| format!("    {};\n", ty.declare(&format!("m{index}"))));
            format!("struct S{index} {{\n{}}};\n", members.collect::<String>())
        };
        self.structs.iter().enumerate().map(declare).collect()
    }

    pub fn leaves(&self, ty: &Type, hlsl: &str, rust: &str) -> Vec<Leaf> {
        let leaf = |scalar: &Scalar, in_hlsl: String, in_rust: String| Leaf {
            scalar: *scalar,
            hlsl: format!("{hlsl}{in_hlsl}"),
            rust: format!("{rust}{in_rust}"),
        };
        let below = |ty: &Type, step: String| self.leaves(ty, &format!("{hlsl}{step}"), &format!("{rust}{step}"));
        match ty {
            Type::Scalar(scalar) => vec![leaf(scalar, String::new(), String::new())],
            Type::Vector(scalar, length) => {
                (0..*length).map(|lane| leaf(scalar, format!("[{lane}]"), format!("[{lane}]"))).collect()
            }
            Type::Matrix { scalar, rows, columns, .. } => {
                let cells = (0..rows * columns).map(|cell| (cell / columns, cell % columns));
                cells
                    .map(|(row, column)| leaf(scalar, format!("[{row}][{column}]"), format!("[({row}, {column})]")))
                    .collect()
            }
            Type::Array(element, length) => {
                (0..*length).flat_map(|index| below(element, format!("[{index}]"))).collect()
            }
            Type::Struct(index) => self.structs[*index]
                .iter()
                .enumerate()
                .flat_map(|(index, ty)| below(ty, format!(".m{index}")))
                .collect(),
        }
    }
}

fn member(random: &mut Random, scalars: &[Scalar], earlier_structs: usize) -> Type {
    let scalar = scalars[random.below(scalars.len())];
    let element = match random.below(8) {
        0..=2 if earlier_structs > 0 => Type::Struct(random.below(earlier_structs)),
        0 | 3 => Type::Scalar(scalar),
        1 | 4 | 5 => Type::Vector(scalar, 1 + random.below(4)),
        _ => {
            let order = ["", "row_major ", "column_major "][random.below(3)];
            Type::Matrix { scalar, rows: 1 + random.below(4), columns: 1 + random.below(4), order }
        }
    };
    match random.below(8) {
        0 | 1 => Type::Array(Box::new(element), 1 + random.below(3)),
        2 if !matches!(element, Type::Struct(_)) => Type::Array(Box::new(Type::Array(Box::new(element), 2)), 2),
        _ => element,
    }
}

impl Type {
    fn declare(&self, name: &str) -> String {
        match self {
            Self::Scalar((scalar, _)) => format!("{scalar} {name}"),
            Self::Vector((scalar, _), length) => format!("vector<{scalar}, {length}> {name}"),
            Self::Matrix { scalar: (scalar, _), rows, columns, order } => {
                format!("{order}matrix<{scalar}, {rows}, {columns}> {name}")
            }
            Self::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Self::Struct(index) => format!("S{index} {name}"),
        }
    }
}
