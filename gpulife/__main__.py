from gpulife.cli import main

raise SystemExit(main())
