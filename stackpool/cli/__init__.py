"""The command line.

main.py is the program, and commands/ has a module for each command. options.py has the options that
several commands share, and display.py shows hints and odds. The two conversations at a prompt have
folders of their own: companion/ follows a card game, and bridge/ a starship fight.
"""
