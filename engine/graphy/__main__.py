from graphy.cli.main import main

main()
