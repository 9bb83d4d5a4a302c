//! Writes tiny ONNX models whose answers are known: the logit of anger is `gain * (mean of one column - pivot)`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use voxcue::{Engine, EngineOptions, ModelSource};

fn varint(value: u64) -> Vec<u8> {
    if value < 128 { vec![value as u8] } else { [vec![value as u8 | 128], varint(value >> 7)].concat() }
}

fn number(field: u64, value: u64) -> Vec<u8> {
    [varint(field << 3), varint(value)].concat()
}

fn bytes(field: u64, value: impl AsRef<[u8]>) -> Vec<u8> {
    [&varint(field << 3 | 2), &varint(value.as_ref().len() as u64), value.as_ref()].concat()
}

fn node(operator: &str, inputs: &[&str], output: &str, attributes: Vec<u8>) -> Vec<u8> {
    let inputs = inputs.iter().flat_map(|name| bytes(1, name)).collect();
    bytes(1, [inputs, bytes(2, output), bytes(4, operator), attributes].concat())
}

fn mean(input: &str, output: &str) -> Vec<u8> {
    let axes = bytes(5, [bytes(1, "axes"), number(8, 1), number(20, 7)].concat());
    let keep = bytes(5, [bytes(1, "keepdims"), number(3, 0), number(20, 2)].concat());
    node("ReduceMean", &[input], output, [axes, keep].concat())
}

fn constant(name: &str, shape: &[usize], values: &[f32]) -> Vec<u8> {
    let shape = shape.iter().flat_map(|&size| number(1, size as u64)).collect();
    let raw: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    bytes(5, [shape, number(2, 1), bytes(8, name), bytes(9, raw)].concat())
}

/// A float tensor, with 0 for a free size.
fn tensor(field: u64, name: &str, shape: &[usize]) -> Vec<u8> {
    let size = |&size: &usize| bytes(1, if size == 0 { Vec::new() } else { number(1, size as u64) });
    let shape: Vec<u8> = shape.iter().flat_map(size).collect();
    bytes(field, [bytes(1, name), bytes(2, bytes(1, [number(1, 1), bytes(2, shape)].concat()))].concat())
}

#[derive(Clone)]
pub struct Toy {
    pub columns: usize,
    pub classes: usize,
    pub column: usize,
    pub gain: f32,
    pub pivot: f32,
    pub metadata: BTreeMap<&'static str, &'static str>,
}

impl Toy {
    /// A stepped model that calls loud sound angry: column 40 is the logarithm of the mean square.
    pub fn loudness() -> Self {
        let metadata = BTreeMap::from([
            ("contract", "1"),
            ("task", "anger"),
            ("name", "toy"),
            ("feature_set", "logmel"),
            ("feature_version", "1"),
            ("sample_rate", "8000"),
            ("normalisation", "none"),
            ("k", "0"),
            ("labels", "not_angry,angry"),
            ("thresholds", "angry=0.5,doubt=0.2"),
            ("corpora", ""),
            ("step_rows", "100"),
            ("context_rows", "20"),
        ]);
        Self { columns: 82, classes: 2, column: 40, gain: 2.0, pivot: -8.0, metadata }
    }

    /// An empty value takes the field out.
    pub fn with(mut self, field: &'static str, value: &'static str) -> Self {
        match value {
            "" => self.metadata.remove(field),
            _ => self.metadata.insert(field, value),
        };
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (mut weights, mut bias) = (vec![0.0; self.columns * self.classes], vec![0.0; self.classes]);
        (weights[self.column * self.classes + 1], bias[1]) = (self.gain, -self.gain * self.pivot);
        let graph = [
            mean("features", "means"),
            node("Gemm", &["means", "weights", "bias"], "logits", Vec::new()),
            node("MatMul", &["means", "zeros"], "zero", Vec::new()),
            node("Exp", &["zero"], "weight", Vec::new()),
            bytes(2, "toy"),
            constant("weights", &[self.columns, self.classes], &weights),
            constant("bias", &[self.classes], &bias),
            constant("zeros", &[self.columns], &vec![0.0; self.columns]),
            tensor(11, "features", &[0, 0, self.columns]),
            tensor(12, "logits", &[0, self.classes]),
            tensor(12, "weight", &[0]),
        ];
        let entry = |(key, value)| bytes(14, [bytes(1, format!("voxcue.{key}")), bytes(2, value)].concat());
        let metadata = self.metadata.iter().flat_map(entry).collect();
        [number(1, 8), bytes(7, graph.concat()), bytes(8, number(2, 17)), metadata].concat()
    }

    pub fn options(&self) -> EngineOptions {
        anger_only(&self.bytes())
    }

    pub fn engine(&self) -> Engine {
        Engine::new(self.options()).unwrap()
    }
}

pub fn anger_only(onnx: &[u8]) -> EngineOptions {
    EngineOptions { anger: ModelSource::File(saved(onnx)), emphasis: ModelSource::Off, ..<_>::default() }
}

pub fn saved(onnx: &[u8]) -> PathBuf {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let name = format!("toy-{}-{}.onnx", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, onnx).unwrap();
    path
}
