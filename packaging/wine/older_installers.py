"""Makes small installers of version 0.0.1, for the test of upgrading. Usage: WORK OUT"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from product import COMMAND, NAME
from windows_installers import make_installers

if __name__ == "__main__":
    work, out = map(Path, sys.argv[1:])
    # Three that the upgrade must replace, and one that it must remove.
    names = (
        f"{NAME}.exe",
        f"{COMMAND}.exe",
        "_internal/dcri_desktop/resources/theme.qss",
        "_internal/dcri_desktop/obsolete.txt",
    )
    for name in names:
        path = out / NAME / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("older", "utf-8")
    make_installers(out / NAME, work / "app.ico", out, "0.0.1")
