//! Random drawings that ezdxf writes, in several versions and code pages.

use crate::assert_all_agree;
use crate::peers::{EZDXF, run};

#[test]
fn dxf_is_drawn_as_ezdxf_draws_it() {
    let folder = tempfile::tempdir().unwrap();
    run("python3 {} write {} 16", &[EZDXF.as_ref(), folder.path()]).unwrap();

    assert_all_agree(folder);
}
