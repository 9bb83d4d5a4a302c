//! A loaded model: its graph is checked against its contract, and then run on batches of equally long inputs.

use std::borrow::Cow;

use ort::session::Session;
use ort::value::{TensorElementType, TensorRef};

use super::contract::{Contract, Task};
use super::exit;
use super::session::{Placement, Pool};
use crate::error::{Error, Result};
use crate::features::FeatureSet;

const INPUT: &str = "features";

/// What a model says about one input.
#[derive(Debug, Clone, PartialEq)]
pub struct Output {
    /// One for each class, or for emphasis one for each row.
    pub logits: Vec<f32>,
    /// How much a stepped model's answer counts in its utterance. It is 1 for other models.
    pub weight: f32,
}

/// A model, ready to run on any thread.
pub struct Model {
    contract: Contract,
    sessions: Pool,
}

impl Model {
    /// Loads the ONNX file `onnx`, and refuses it unless it keeps the contract for `task`.
    pub fn load(onnx: Cow<'static, [u8]>, task: Task, placement: &Placement) -> Result<Self> {
        if onnx.is_empty() {
            return Err(Error::Model("the file is empty".into()));
        }
        let sessions = Pool::new(placement.clone(), onnx);
        let contract = sessions.lend(|session| {
            let metadata = session.metadata().map_err(|cause| Error::Model(cause.to_string()))?;
            let contract = Contract::read(task, |key| metadata.custom(key))?;
            check_input(session, &contract).map(|()| contract)
        })?;
        let model = Self { contract, sessions };
        model.try_out()?;
        exit::guard_statics_made_so_far();
        Ok(model)
    }

    /// A graph may promise less in its shapes than it demands, so only a run shows that it fits.
    fn try_out(&self) -> Result<()> {
        let rows = match (self.contract.k, self.contract.features.set) {
            (0, FeatureSet::CompareFunctionals) => 1,
            (0, FeatureSet::Waveform) => 800,
            (0, _) => 7,
            (k, _) => k,
        };
        let input: Vec<f32> = (0..rows * self.contract.columns).map(|i| (i % 13 + 1) as f32 / 16.0).collect();
        self.run(&[&input, &input]).map(drop)
    }

    /// What the model says about itself.
    pub fn contract(&self) -> &Contract {
        &self.contract
    }

    /// Scores one or more prepared inputs of equal length. Nothing is padded, so no input affects another.
    pub fn run(&self, inputs: &[&[f32]]) -> Result<Vec<Output>> {
        let contract = &self.contract;
        let (batch, rows) = (inputs.len(), inputs[0].len() / contract.columns);
        let values = if let [only] = inputs { Cow::Borrowed(*only) } else { Cow::Owned(inputs.concat()) };
        let failed = |cause: ort::Error| Error::Model(format!("it fails on {batch} inputs of {rows} rows: {cause}"));
        self.sessions.lend(|session| {
            let tensor = TensorRef::from_array_view(([batch, rows, contract.columns], &*values)).map_err(failed)?;
            let outputs = session.run(ort::inputs![INPUT => tensor]).map_err(failed)?;
            let read = |name: &str, wanted: &[usize]| {
                let output = outputs.get(name).ok_or_else(|| Error::Model(format!("it has no output named {name}")))?;
                let (shape, values) = output.try_extract_tensor::<f32>().map_err(failed)?;
                if !shape.iter().map(|&size| size as usize).eq(wanted.iter().copied()) {
                    return Err(Error::Model(format!("its output {name} has shape {shape}, not {wanted:?}")));
                }
                let bad = values.iter().find(|value| !value.is_finite());
                bad.map_or(Ok(values), |bad| Err(Error::Model(format!("its output {name} holds {bad}"))))
            };
            let width = if contract.task == Task::Anger { contract.labels.len() } else { rows };
            let weights = contract.steps.map(|_| read("weight", &[batch])).transpose()?;
            let weight = |i: usize| weights.map_or(1.0, |weights| weights[i].max(f32::MIN_POSITIVE));
            let each = read("logits", &[batch, width])?.chunks_exact(width).enumerate();
            Ok(each.map(|(i, logits)| Output { logits: logits.to_vec(), weight: weight(i) }).collect())
        })
    }
}

fn check_input(session: &Session, contract: &Contract) -> Result<()> {
    let refuse = |why: String| Err(Error::Model(why));
    let names: Vec<&str> = session.inputs().iter().map(|input| input.name()).collect();
    if names != [INPUT] {
        return refuse(format!("its inputs are {names:?}; it must have one, named {INPUT}"));
    }
    let kind = session.inputs()[0].dtype();
    let fits = |size: i64, wanted: usize| size < 0 || size as usize == wanted;
    match kind.tensor_shape().map(|shape| &shape[..]) {
        Some(&[_, _, columns]) if kind.tensor_type() == Some(TensorElementType::Float32) => {
            if fits(columns, contract.columns) {
                return Ok(());
            }
            let (set, wanted) = (contract.features.set.name(), contract.columns);
            refuse(format!("its input has {columns} columns, but its voxcue.feature_set, {set}, has {wanted}"))
        }
        _ => refuse(format!("its input is {kind}; it must be float32 [batch, rows, columns]")),
    }
}
