from helm_flames.cli.main import main

main()
