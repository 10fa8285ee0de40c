from arcfast.cli import main

main()
