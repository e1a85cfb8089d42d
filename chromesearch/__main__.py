from chromesearch.cli.main import main

main()
