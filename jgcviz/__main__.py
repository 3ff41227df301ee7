from jgcviz.cli import main

main(prog_name="jgcviz")
