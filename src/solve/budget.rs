//! When a search must stop.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use crate::support::progress;

/// The limits on one cube's search.
///
/// With `max_length`, a search stops at the first solution that short. Otherwise, given `time` or
/// `nodes`, it keeps improving until they run out. With none of them it stops at its first answer.
#[derive(Debug, Clone, Default)]
pub struct Budget {
    /// The longest solution that counts, in the solver's metric.
    pub max_length: Option<u8>,
    /// Wall-clock time, with all threads on the one cube.
    pub time: Option<Duration>,
    /// States to examine. Unlike time, this gives the same result on every machine.
    pub nodes: Option<u64>,
    /// Keeps the search on the calling thread, because the others have cubes of their own.
    pub single_thread: bool,
    /// Lets another thread watch or cancel the search.
    pub control: Arc<Control>,
}

/// A handle on searches in progress.
#[derive(Debug, Default)]
pub struct Control {
    cancelled: AtomicBool,
    nodes: AtomicU64,
}

impl Control {
    /// Makes the search return its best so far.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// States examined so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

impl Budget {
    /// Whether the search should go on for shorter solutions after its first.
    pub fn improves(&self) -> bool {
        self.max_length.is_none() && (self.time.is_some() || self.nodes.is_some())
    }

    /// Starts the clock for one cube.
    pub fn start(&self) -> Meter<'_> {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        Meter { budget: self, deadline, nodes: AtomicU64::new(0) }
    }
}

/// What one cube's search has used of its budget. Threads may share it.
#[derive(Debug)]
pub struct Meter<'a> {
    budget: &'a Budget,
    deadline: Option<Instant>,
    nodes: AtomicU64,
}

impl Meter<'_> {
    /// Counts examined states. Call it for thousands at a time.
    pub fn spend(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
        self.budget.control.nodes.fetch_add(nodes, Relaxed);
    }

    /// States examined so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// What is left of a node budget.
    pub fn nodes_left(&self) -> Option<u64> {
        self.budget.nodes.map(|limit| limit.saturating_sub(self.nodes()))
    }

    /// What is left of a time budget.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether time has run out or the user has cancelled.
    pub fn halted(&self) -> bool {
        self.budget.control.cancelled.load(Relaxed)
            || progress::check_interrupt().is_err()
            || self.time_left() == Some(Duration::ZERO)
    }

    /// Whether the search must stop, for any reason.
    pub fn spent(&self) -> bool {
        self.nodes_left() == Some(0) || self.halted()
    }
}

/// Declares a solver's settings, adding those that all solvers share. `= VALUE` gives a default.
/// serde's `flatten` would lose both the check for unknown keys and the line numbers of errors.
macro_rules! solver_spec {
    (@default) => { Default::default() };
    (@default $value:expr) => { $value };
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$doc:meta])* pub $field:ident: $type:ty $(= $default:expr)?,)*
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            /// The metric to minimise.
            pub metric: Option<$crate::cube::Metric>,
            /// Stop at the first solution this short.
            pub max_length: Option<u8>,
            /// Wall-clock time for each cube, with all threads on it.
            pub time: Option<$crate::support::quantity::Time>,
            /// States to examine for each cube.
            pub nodes: Option<$crate::support::quantity::Count>,
            $($(#[$doc])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                let (metric, max_length, time, nodes) = Default::default();
                Self { metric, max_length, time, nodes, $($field: solver_spec!(@default $($default)?),)* }
            }
        }

        impl $name {
            /// The limits that these settings put on each cube.
            pub fn budget(&self) -> $crate::solve::Budget {
                $crate::solve::Budget {
                    max_length: self.max_length,
                    time: self.time.map(|time| time.0),
                    nodes: self.nodes.map(|nodes| nodes.0),
                    ..Default::default()
                }
            }
        }
    };
}
pub(crate) use solver_spec;
