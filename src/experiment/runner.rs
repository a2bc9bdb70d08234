//! Brings stages up to date: from the cache where that is sound, and by running them where not.

use std::{fs, sync::Arc, time::Instant};

use serde_json::json;

use super::{
    Options, Plan,
    cache::{Cache, Lookup, Record, hash_bytes, hash_json},
    machine::{MemoryWatch, Platform},
    stages::{KINDS, Output, Stage, Workspace},
};
use crate::{Error, Result, support::progress};

/// Why a stage cannot be taken from the cache.
pub enum Stale {
    Absent,
    Forced,
    Damaged,
    /// The input at this place in the stage's list is not what it was.
    Input(usize),
    Platform(String),
}

/// Decides what the cache may be trusted with.
pub struct Policy<'a> {
    options: &'a Options,
    pub platform: Platform,
}

impl<'a> Policy<'a> {
    pub fn new(plan: &Plan, options: &'a Options) -> Result<Self> {
        let idle =
            options.force.iter().find(|&pattern| !plan.stages.values().any(|stage| matches(pattern, stage)));
        if let Some(pattern) = idle.filter(|pattern| !KINDS.contains(&pattern.as_str())) {
            let names: indexmap::IndexSet<String> = plan
                .stages
                .values()
                .map(|stage| format!("{}:{}", stage.work.kind(), entry_of(stage)))
                .collect();
            let known = ["all"].into_iter().chain(KINDS).chain(names.iter().map(String::as_str));
            return Err(Error::unknown("stage", pattern, known));
        }
        Ok(Self { options, platform: Platform::current()? })
    }

    /// The stage's record, if it is what running the stage on these inputs would give.
    pub fn fresh(&self, cache: &Cache, stage: &Stage, inputs: &[String]) -> Result<Record, Stale> {
        if self.options.force.iter().any(|pattern| matches(pattern, stage)) {
            return Err(Stale::Forced);
        }
        let record = match cache.look_up(&stage.key) {
            Lookup::Found(record) => *record,
            Lookup::Absent => return Err(Stale::Absent),
            Lookup::Damaged => return Err(Stale::Damaged),
        };
        if let Some(changed) = inputs.iter().zip(&record.inputs).position(|(now, then)| now != then) {
            return Err(Stale::Input(changed));
        }
        match self.platform.difference(&record.platform) {
            Some(difference) if stage.work.is_timed() && !self.options.any_machine => {
                Err(Stale::Platform(difference))
            }
            _ => Ok(record),
        }
    }
}

/// The model or solver of a stage named `SOLVER on SUITE`, and otherwise its whole name.
fn entry_of(stage: &Stage) -> &str {
    let is_pair = matches!(stage.work.kind(), "solve" | "measure");
    stage.name.rsplit_once(" on ").filter(|_| is_pair).map_or(&stage.name, |(entry, _)| entry)
}

/// Whether `all`, `KIND` or `KIND:NAME` takes in a stage.
fn matches(pattern: &str, stage: &Stage) -> bool {
    let (kind, name) = pattern.split_once(':').unwrap_or((pattern, entry_of(stage)));
    pattern == "all" || (kind == stage.work.kind() && name == entry_of(stage))
}

/// A stage that is up to date.
#[derive(Clone)]
pub struct Finished {
    pub record: Arc<Record>,
    pub cached: bool,
}

pub struct Runner<'a> {
    plan: &'a Plan,
    pub policy: Policy<'a>,
    pub cache: Cache,
    /// How each stage has ended, by its place in the plan.
    pub ends: Vec<Option<Result<Finished>>>,
    workspace: Workspace,
    memory: MemoryWatch,
}

impl<'a> Runner<'a> {
    pub fn new(plan: &'a Plan, options: &'a Options) -> Result<Self> {
        Ok(Self {
            plan,
            policy: Policy::new(plan, options)?,
            cache: Cache::open(&options.data)?,
            ends: vec![None; plan.stages.len()],
            workspace: Workspace::default(),
            memory: MemoryWatch::start(),
        })
    }

    /// Frees the datasets, models and tables that stages have left in memory.
    pub fn release(&mut self) {
        self.workspace = Workspace::default();
    }

    /// Brings a stage and its inputs up to date, once. The inner error is the failure of a stage,
    /// which others can outlive; the outer one ends the run.
    pub fn finish(&mut self, index: usize) -> Result<Result<Finished>> {
        if let Some(end) = &self.ends[index] {
            return Ok(end.clone());
        }
        let (plan, mut inputs) = (self.plan, Vec::new());
        let stage = &plan.stages[index];
        for &input in &stage.inputs {
            inputs.push(self.finish(input)?.map(|input| input.record));
        }
        let end =
            match inputs.into_iter().collect::<Result<Vec<_>>>().map(|inputs| self.update(stage, inputs)) {
                Err(of_input) => Err(of_input),
                Ok(Ok(finished)) => Ok(finished),
                // A full disk must not turn into a report with gaps.
                Ok(Err(error @ (Error::Unwritable(_) | Error::Interrupted | Error::ClosedPipe))) => {
                    return Err(error);
                }
                Ok(Err(error)) => {
                    let message = format!("{} failed: {error}", plan.label(stage));
                    progress::note(&message);
                    Err(if matches!(error, Error::Input(_)) {
                        Error::Input(message)
                    } else {
                        Error::Failed(message)
                    })
                }
            };
        Ok(self.ends[index].insert(end).clone())
    }

    fn update(&mut self, stage: &Stage, inputs: Vec<Arc<Record>>) -> Result<Finished> {
        progress::check_interrupt()?;
        let hashes: Vec<String> = inputs.iter().map(|input| input.hash.clone()).collect();
        let label = || self.plan.label(stage);
        let _claim = self.cache.claim(&stage.key, label)?;
        match self.policy.fresh(&self.cache, stage, &hashes) {
            Ok(record) => return Ok(Finished { record: record.into(), cached: true }),
            Err(Stale::Damaged) => {
                progress::note(format_args!("{}: its cached copy is damaged; rebuilding", label()))
            }
            Err(_) => {}
        }
        // Progress is taken up only under the conditions in which it was made.
        let conditions = hash_json(&json!([hashes, stage.work.is_timed().then_some(&self.policy.platform)]));
        let scratch = self.cache.work_path(&stage.key, &format!("{}.progress", &conditions[..8]));
        if scratch.exists() {
            progress::note(format_args!("{}: resuming", label()));
        }
        self.workspace.inputs =
            inputs.iter().map(|input| (input.clone(), self.cache.artefact_path(input))).collect();
        self.memory.take_peak();
        let start = Instant::now();
        let (output, artefact) = stage.work.run(&mut self.workspace, &scratch)?;
        let stored =
            artefact.as_ref().map(|artefact| self.cache.store_artefact(&stage.key, artefact)).transpose()?;
        let seconds = start.elapsed().as_secs_f64();
        let (hash, stored) = stored.unzip();
        let record = Record {
            key: stage.key.clone(),
            kind: stage.work.kind().into(),
            name: stage.name.clone(),
            experiment: self.plan.config.name.clone(),
            parameters: stage.parameters.clone(),
            inputs: hashes,
            platform: self.policy.platform.clone(),
            hash: hash.map_or_else(|| hash_without_times(&output), Ok)?,
            artefact: stored,
            seconds,
            peak_bytes: self.memory.take_peak(),
            output,
        };
        self.cache.store_record(&record)?;
        let _ = fs::remove_file(scratch);
        if let Some((artefact, path)) = artefact.zip(self.cache.artefact_path(&record)) {
            self.workspace.hold(artefact, path);
        }
        progress::note(format_args!("{}: {} in {seconds:.2} s", label(), record.output));
        Ok(Finished { record: record.into(), cached: false })
    }
}

/// Hashes an output's JSON, leaving out the number after each key that ends in `seconds`.
fn hash_without_times(output: &Output) -> Result<String> {
    let json = serde_json::to_string(output).map_err(Error::failed)?;
    let in_number = |letter: char| letter.is_ascii_digit() || ".e+-".contains(letter);
    Ok(hash_bytes(&Vec::from_iter(
        json.split("seconds\":").map(|part| part.trim_start_matches(in_number).as_bytes()),
    )))
}
