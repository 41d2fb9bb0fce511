from hateblur.cli import main

main(prog_name="hateblur")
