# From the bot's folder: docker build -f deploy/Dockerfile .
FROM python:3.11-slim
RUN useradd --create-home bot
WORKDIR /home/bot/app
COPY --chown=bot . .
RUN pip install --no-cache-dir -r requirements.txt && chown bot .
USER bot
RUN bash bin/post_compile
ENV FAQBOT_CACHE_DIR=.faqbot-cache PORT=8000
EXPOSE 8000
CMD ["python", "-m", "faqbot", "serve", "--host", "0.0.0.0"]
