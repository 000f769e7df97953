//! Writes a file so that it is either as it was or wholly new, whenever the program or the machine stops.

use std::fs::{self, File, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes a temporary file beside `path`, syncs it and renames it. A link is followed, and an earlier file
/// hands on its permissions. One that is read-only, or is no plain file, is refused.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = follow_links(path)?;
    let permissions = earlier_permissions(&path)?;
    let temporary = path.with_file_name(format!(".antics-{:016x}.tmp", RandomState::new().hash_one(&path)));
    fill(File::create_new(&temporary)?, permissions, bytes)
        .and_then(|()| fs::rename(&temporary, &path))
        .inspect_err(|_| _ = fs::remove_file(&temporary))?;
    // This makes the rename outlast a power cut. Not every system can sync a folder, and the file is whole either way.
    _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Where the links end, whether or not a file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..=MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path = path.with_file_name("").join(target);
    }
    Err(io::Error::other("its links go round in a circle"))
}

fn earlier_permissions(path: &Path) -> io::Result<Option<Permissions>> {
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a file")),
        Ok(found) if found.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        Ok(found) => Ok(Some(found.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound && path.file_name().is_some() => Ok(None),
        Err(error) => Err(error),
    }
}

fn fill(mut file: File, permissions: Option<Permissions>, bytes: &[u8]) -> io::Result<()> {
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    file.write_all(bytes)?;
    file.sync_all()
}
