web: env FAQBOT_CACHE_DIR=.faqbot-cache python -m faqbot serve --host 0.0.0.0
