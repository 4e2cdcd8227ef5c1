"""Makes the fitted files that ship with faqbot. README.md lists them and their data."""
