"""The app without its screen: settings, their links, and the runs that they describe."""
