//! The groups of a ray pipeline, and where each lies in its shader binding table.
//!
//! The macro generates a [`RayGroups`]. The offsets also depend on the device, so [`TableLayout`] works them out at run
//! time. Nothing here belongs to one graphics library.

/// The groups of a ray pipeline, which is a module's `RAY_GROUPS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RayGroups {
    /// The groups, in the order in which the pipeline must have them.
    pub groups: &'static [RayGroup],
    /// The size in bytes of the largest payload, which a pipeline library must state.
    pub max_payload_size: u32,
    /// The size in bytes of the largest hit attributes.
    pub max_attribute_size: u32,
    /// The size of the largest shader record in each [`Region`].
    pub(crate) data_sizes: [u32; 4],
}

/// One group of a ray pipeline. Its shaders are indices into the module's `SHADERS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RayGroup {
    /// The name of its shader, or of the hit group.
    pub name: &'static str,
    /// Its own record in the table.
    pub record: Record,
    /// The one shader of a group that is no hit group.
    pub general: Option<u32>,
    /// The closest-hit shader.
    pub closest_hit: Option<u32>,
    /// The any-hit shader.
    pub any_hit: Option<u32>,
    /// The intersection shader. A hit group without one is for triangles.
    pub intersection: Option<u32>,
}

/// The parts of a shader binding table, in the order in which they lie here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Region {
    /// The ray generation shaders.
    Generation,
    /// The miss shaders.
    Miss,
    /// The callable shaders.
    Callable,
    /// The hit groups.
    Hit,
}

/// One record of a shader binding table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Record {
    /// Its region.
    pub region: Region,
    /// Its index there: the miss index of `TraceRay`, the index of `CallShader`, or an instance's offset.
    pub index: u32,
}

impl Record {
    /// The record with this index in `region`.
    pub const fn new(region: Region, index: u32) -> Self {
        Self { region, index }
    }
}

/// Where the records of a shader binding table lie on one device. Each is a group's handle and then its shader record.
///
/// The hit groups come last, so that a table can have more records there than the pipeline has groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableLayout {
    starts: [u64; 4],
    strides: [u64; 4],
    counts: [u32; 4],
}

impl TableLayout {
    /// The layout with one record for each group. The numbers are the device's `shaderGroupHandleSize`,
    /// `shaderGroupHandleAlignment` and `shaderGroupBaseAlignment`.
    pub fn new(groups: &RayGroups, handle_size: u32, handle_alignment: u32, base_alignment: u32) -> Self {
        let (mut layout, mut end) = (Self { starts: [0; 4], strides: [0; 4], counts: [0; 4] }, 0u64);
        groups.groups.iter().for_each(|group| layout.counts[group.record.region as usize] += 1);
        for region in 0..4 {
            // Each ray generation record is a region of its own to Vulkan.
            let alignment = if region == Region::Generation as usize { base_alignment } else { handle_alignment };
            layout.strides[region] = (handle_size + groups.data_sizes[region]).next_multiple_of(alignment).into();
            layout.starts[region] = end.next_multiple_of(base_alignment.into());
            end = layout.starts[region] + layout.strides[region] * u64::from(layout.counts[region]);
        }
        layout
    }

    /// Makes room for one more record among the hit groups, and returns it.
    pub fn add_hit_record(&mut self) -> Record {
        self.counts[Region::Hit as usize] += 1;
        Record::new(Region::Hit, self.count(Region::Hit) - 1)
    }

    /// The offset of a record in bytes.
    pub fn offset(&self, record: Record) -> u64 {
        self.starts[record.region as usize] + self.stride(record.region) * u64::from(record.index)
    }

    /// The bytes from one record of `region` to the next.
    pub fn stride(&self, region: Region) -> u64 {
        self.strides[region as usize]
    }

    /// How many records `region` has.
    pub fn count(&self, region: Region) -> u32 {
        self.counts[region as usize]
    }

    /// The size of the whole table in bytes.
    pub fn size(&self) -> u64 {
        self.offset(Record::new(Region::Hit, self.count(Region::Hit)))
    }
}
