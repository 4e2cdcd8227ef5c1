"""What faqbot builds and keeps on disk, and the child processes and extras that build it."""
