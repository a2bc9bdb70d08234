//! `POST /api/solve`: a search, streamed as lines of progress and then its answer.
//!
//! The stream owns the search. When the client goes, the stream is dropped and the search stops.

use std::{
    convert::Infallible,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{sync::Semaphore, task::JoinHandle};

use super::{
    App,
    cubes::colours,
    reply::{Refusal, Reply, Sent},
    runs::ModelChoice,
};
use crate::{
    Error, Result,
    catalog::{SolverRequest, SolverSpec},
    cube::{Cube, Move},
    input::{Answer, FaceOrder, ReadOptions, Reading, read_cube},
    solve::{Budget, Control, Heuristic, Scores, exact::Tables, judge},
};

/// No search runs for longer, whatever its budget.
const MAX_TIME: Duration = Duration::from_secs(60);
const MAX_SEARCHES: usize = 24;
const MAX_WIDTH: u64 = 100_000;
const MAX_END_TABLE: u8 = 7;
const MAX_SOLUTIONS: u32 = 20;
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// The places for searches that run at once.
pub struct Searches(Arc<Semaphore>);

impl Default for Searches {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MAX_SEARCHES)))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolveRequest {
    cube: String,
    face_order: Option<FaceOrder>,
    #[serde(default)]
    search: SolverRequest,
    model: Option<ModelChoice>,
}

fn check_limits(search: &SolverRequest) -> Result<()> {
    let limits = [
        (search.time.is_some_and(|time| time.0 > MAX_TIME), format!("`time` to {} s", MAX_TIME.as_secs())),
        (search.width.is_some_and(|width| width.0 > MAX_WIDTH), format!("`width` to {MAX_WIDTH}")),
        (search.end_table > Some(MAX_END_TABLE), format!("`end_table` to {MAX_END_TABLE}")),
        (search.solutions > Some(MAX_SOLUTIONS), format!("`solutions` to {MAX_SOLUTIONS}")),
        (search.tables == Some(Tables::Large), "`tables` to the small ones".into()),
    ];
    match limits.iter().find(|(is_past, _)| *is_past) {
        Some((_, limit)) => Err(Error::input(format!("the server limits {limit}; `cubelab solve` does not"))),
        None => Ok(()),
    }
}

pub async fn solve(State(app): State<Arc<App>>, request: Sent<SolveRequest>) -> Reply<impl IntoResponse> {
    let Json(SolveRequest { cube, face_order, search, model }) = request?;
    check_limits(&search)?;
    let reading = read_cube(&cube, ReadOptions { puzzle: search.puzzle, face_order })?;
    let spec = SolverRequest { puzzle: Some(reading.puzzle), ..search }.spec(model.is_some())?;
    let place = app.searches.0.clone().try_acquire_owned().map_err(|_| {
        Refusal(
            StatusCode::TOO_MANY_REQUESTS,
            format!("{MAX_SEARCHES} searches are running; try again shortly"),
        )
    })?;
    let budget = spec.budget();
    let control = budget.control.clone();
    let threads = (rayon::current_num_threads() / (MAX_SEARCHES - app.searches.0.available_permits())).max(1);
    let work = tokio::task::spawn_blocking(move || {
        let _held_until_the_search_ends = place;
        // In a pool of its own, a quick search never queues behind a long one.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).start_handler(|_| give_way());
        pool.build().map_err(Error::failed)?.install(|| {
            let model = model.map(|choice| app.runs.heuristic(&choice)).transpose()?;
            answer(&reading, &spec, model, &budget)
        })
    });
    let search = Search { work, control, started: Instant::now() };
    let lines = futures_util::stream::unfold(Some(search), |search| async move {
        let (line, search) = search?.next_line().await;
        Some((Ok::<_, Infallible>(format!("{line}\n")), search))
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
}

/// Lets requests go before the calling thread. Only on Linux does a thread have a priority of its own.
fn give_way() {
    #[cfg(target_os = "linux")]
    // SAFETY: `nice` takes no pointers. If it fails, the search keeps its priority.
    unsafe {
        libc::nice(10);
    }
}

struct Search {
    work: JoinHandle<Result<Value>>,
    control: Arc<Control>,
    started: Instant,
}

impl Search {
    /// The next line, and the search if it goes on.
    async fn next_line(mut self) -> (Value, Option<Self>) {
        if let Ok(ended) = tokio::time::timeout(PROGRESS_EVERY, &mut self.work).await {
            let answer = ended.map_err(Error::failed).flatten();
            return (answer.unwrap_or_else(|error| json!({"error": error.to_string()})), None);
        }
        let elapsed = self.started.elapsed();
        if elapsed > MAX_TIME {
            self.control.cancel();
        }
        (json!({"progress": {"nodes": self.control.nodes(), "seconds": elapsed.as_secs_f64()}}), Some(self))
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

fn answer(
    reading: &Reading,
    spec: &SolverSpec,
    model: Option<Arc<dyn Heuristic>>,
    budget: &Budget,
) -> Result<Value> {
    let solver = spec.build(reading.puzzle, model, 0)?;
    let attempt = judge::attempt(solver.as_ref(), &reading.cube, budget)?;
    let moves = attempt.solution().unwrap_or_default();
    Ok(json!({
        "answer": Answer::new(reading, &attempt),
        "metric": solver.rules().metric,
        "frames": reading.nets_along(moves).iter().map(colours).collect::<Value>(),
        "estimates": solver.heuristic().map(|heuristic| estimates(heuristic, &reading.cube, moves)).transpose()?,
    }))
}

/// Before each move and after the last: the estimate, and the moves that are truly left.
fn estimates(heuristic: &dyn Heuristic, cube: &Cube, moves: &[Move]) -> Result<Value> {
    let rules = heuristic.rules();
    let (width, offset) = (heuristic.scores().count(rules), f32::from(heuristic.scores() != Scores::State));
    let point = |done: usize| {
        let mut scores = vec![0.0; width];
        heuristic.estimate(&[rules.puzzle.apply_all(cube, &moves[..done])], &mut scores)?;
        let estimate = offset + scores.into_iter().fold(f32::INFINITY, f32::min);
        Ok(json!({"estimate": estimate, "left": rules.metric.length(&moves[done..])}))
    };
    (0..=moves.len()).map(point).collect()
}
