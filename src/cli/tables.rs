//! Commands on the solvers' tables.

use std::io::{Write, stdout};

use bytesize::ByteSize;

use super::Exit;
use crate::{
    Result,
    catalog::SolverRequest,
    solve::cache::{Cache, Entry},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List, build or clear the solvers' cached tables
    #[command(after_help = EXAMPLES)]
    Tables {
        #[command(subcommand)]
        action: Option<Action>,
        /// List the tables as JSON
        #[arg(long, global = true)]
        json: bool,
    },
}

#[derive(clap::Subcommand)]
pub enum Action {
    /// Show the cached tables and their sizes (the default)
    #[command(after_help = "Example:\n  cubelab tables list --json")]
    List,
    /// Build the tables that `solve` would need with the same options
    #[command(after_help = "Example:\n  cubelab tables build --tables large --metric qtm")]
    Build(Box<SolverRequest>),
    /// Remove every cached table
    #[command(after_help = "Example:\n  cubelab tables clear")]
    Clear,
}

const EXAMPLES: &str = "\
Tables are built when first needed. CUBELAB_CACHE names another folder for them.

Examples:
  cubelab tables                        List what is cached
  cubelab tables build --tables large   Build the large two-phase tables now
  cubelab tables clear                  Free the space";

impl Command {
    pub(super) fn run(self) -> Result<Exit> {
        let (Self::Tables { action, json }, cache) = (self, Cache::of_user());
        let (verb, tables) = match action.unwrap_or(Action::List) {
            Action::List => ("in", cache.list()?),
            Action::Build(request) => {
                request.spec(false)?.build(request.puzzle.unwrap_or_default(), None, 0)?;
                ("in", cache.list()?)
            }
            Action::Clear => {
                let tables = cache.list()?;
                cache.clear()?;
                ("removed from", tables)
            }
        };
        let folder = cache.folder().map(|folder| folder.display().to_string());
        if json {
            writeln!(stdout(), "{}", serde_json::json!({ "folder": folder, "tables": tables }))?;
        } else {
            print(&tables, verb, folder.as_deref().unwrap_or("no folder; set CUBELAB_CACHE to name one"))?;
        }
        Ok(Exit::Done)
    }
}

fn print(tables: &[Entry], verb: &str, folder: &str) -> Result<()> {
    let (mut out, size) = (stdout().lock(), |bytes| ByteSize(bytes).display().si().to_string());
    for table in tables {
        writeln!(out, "{:<32}{:>10}", table.name, size(table.bytes))?;
    }
    let total = size(tables.iter().map(|table| table.bytes).sum());
    let noun = if tables.len() == 1 { "table" } else { "tables" };
    Ok(writeln!(out, "{} {noun}, {total}, {verb} {folder}", tables.len())?)
}
