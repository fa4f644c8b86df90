FROM python:3.11.13-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-rus tesseract-ocr-chi-sim tesseract-ocr-uig \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml embeddings.lock README.md LICENSE /source/
COPY service /source/service
COPY workers /source/workers
COPY mappings /source/mappings
ARG EMBEDDINGS=
RUN pip install --no-cache-dir --constraint /source/embeddings.lock "/source${EMBEDDINGS:+[embeddings]}" && rm -rf /source

RUN useradd --uid 10001 --create-home analogon && install -d -o analogon -m 700 /data
USER 10001
WORKDIR /home/analogon
ENV ANALOGON_DATA=/data

EXPOSE 8000
ENTRYPOINT ["analogon"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
