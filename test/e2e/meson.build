# Exit code 77 is a skip, and what is printed says why.
run_pytest = '''
import importlib.util, os, sys
missing = [name for name in ("pytest", "xdist", "msgpack") if not importlib.util.find_spec(name)]
if missing:
    print("needs the Python modules", *missing, "(./dev test installs them)")
    sys.exit(77)
os.execv(sys.executable, [sys.executable, "-m", "pytest", "-q", "-rfEs", "-n4", sys.argv[1]])
'''

test(
  'e2e',
  python,
  args: ['-c', run_pytest, meson.current_source_dir()],
  env: {'NDFC_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'},
  suite: 'e2e',
  is_parallel: false,
  timeout: 1800,
)
