//! A job's settings, its timer, and the files that it swaps with the Python side.
//!
//! An array is its row and column counts as `u64`, then its values. A sparse matrix is the same two
//! counts, its row offsets as `u64`, its columns as `u32`, then its values. Values are `f32`, and
//! bytes are in the machine's order.

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use bytemuck::{Pod, cast_slice, pod_read_unaligned};
use patlas::Corpus;
use patlas::ndarray::{Array2, ArrayView2};
use patlas::vectorize::TermMatrix;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub type Outcome<T = Value> = Result<T, Box<dyn Error>>;

pub struct Job(Value);

impl Job {
    pub fn parse(settings: &str) -> Outcome<Self> {
        Ok(Self(serde_json::from_str(settings)?))
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Outcome<T> {
        T::deserialize(&self.0[key]).map_err(|error| format!("{key}: {error}").into())
    }

    /// The result of `work`, and its least time in seconds over as many runs as the peers get.
    pub fn timed<T>(&self, mut work: impl FnMut() -> patlas::Result<T>) -> Outcome<(T, f64)> {
        let (runs, patience): (usize, f64) = (self.get("runs")?, self.get("patience")?);
        let mut times = Vec::new();
        loop {
            let start = Instant::now();
            let result = work()?;
            times.push(start.elapsed().as_secs_f64());
            if times.len() >= runs || times.iter().sum::<f64>() >= patience {
                return Ok((result, times.into_iter().fold(f64::INFINITY, f64::min)));
            }
        }
    }

    /// The documents of the files listed under `key`.
    pub fn corpus(&self, key: &str) -> Outcome<Corpus> {
        Ok(patlas::read_all(self.get::<Vec<PathBuf>>(key)?)?)
    }

    /// The strings in the JSON file named by `key`.
    pub fn strings(&self, key: &str) -> Outcome<Vec<String>> {
        Ok(serde_json::from_slice(&self.bytes(key)?)?)
    }

    pub fn array(&self, key: &str) -> Outcome<Array2<f32>> {
        let bytes = self.bytes(key)?;
        let (shape, values) = split_shape(&bytes);
        Ok(Array2::from_shape_vec(shape, numbers(values))?)
    }

    pub fn matrix(&self, key: &str) -> Outcome<TermMatrix> {
        let bytes = self.bytes(key)?;
        let ((rows, width), rest) = split_shape(&bytes);
        let (offsets, rest) = rest.split_at(8 * (rows + 1));
        let (columns, values) = rest.split_at(rest.len() / 2);
        let (offsets, columns, values): (Vec<u64>, Vec<u32>, Vec<f32>) =
            (numbers(offsets), numbers(columns), numbers(values));
        Ok(TermMatrix::from_sprs(patlas::sprs::CsMatViewI::new(
            (rows, width),
            &offsets,
            &columns,
            &values,
        ))?)
    }

    /// Writes an array for the Python side, and returns its path.
    pub fn hand_over(&self, name: &str, array: ArrayView2<'_, f32>) -> Outcome<PathBuf> {
        let path = self.get::<PathBuf>("folder")?.join(name);
        let shape = [array.nrows() as u64, array.ncols() as u64];
        let values: Vec<f32> = array.iter().copied().collect();
        fs::write(&path, [cast_slice::<_, u8>(&shape), cast_slice(&values)].concat())?;
        Ok(path)
    }

    /// The same for a sparse matrix.
    pub fn hand_over_matrix(&self, name: &str, matrix: &TermMatrix) -> Outcome<PathBuf> {
        let path = self.get::<PathBuf>("folder")?.join(name);
        let (offsets, columns, values) = matrix.as_sprs().into_raw_storage();
        let head: Vec<_> = [matrix.rows(), matrix.columns()]
            .iter()
            .chain(offsets)
            .map(|&number| number as u64)
            .collect();
        fs::write(
            &path,
            [cast_slice::<_, u8>(&head), cast_slice(columns), cast_slice(values)].concat(),
        )?;
        Ok(path)
    }

    fn bytes(&self, key: &str) -> Outcome<Vec<u8>> {
        Ok(fs::read(self.get::<PathBuf>(key)?)?)
    }
}

/// The most memory that this process has held, where Linux tells.
pub fn peak_gibibytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes / f64::from(1 << 20))
}

fn split_shape(bytes: &[u8]) -> ((usize, usize), &[u8]) {
    let (shape, rest) = bytes.split_at(16);
    let shape: Vec<u64> = numbers(shape);
    ((shape[0] as usize, shape[1] as usize), rest)
}

fn numbers<T: Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(size_of::<T>()).map(pod_read_unaligned).collect()
}
