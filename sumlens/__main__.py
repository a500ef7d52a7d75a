from sumlens.cli import main

main(prog_name="sumlens")
