# docker build -t jgcviz .
# docker run --rm -p 127.0.0.1:8050:8050 -v jgcviz-projects:/projects jgcviz
# deploy/compose.yaml serves your own data with the encoders, behind HTTPS.

# The full image has a compiler, for platforms on which a dependency has no wheel.
FROM python:3.13 AS build
# "encoders" for texts and photos. An index of PyTorch's CPU builds then saves gigabytes.
ARG JGCVIZ_EXTRAS
ARG PIP_EXTRA_INDEX_URL
WORKDIR /source
COPY pyproject.toml README.md ./
COPY assets assets
COPY data data
COPY jgcviz jgcviz
RUN python -m venv /opt/jgcviz \
    && /opt/jgcviz/bin/pip install --no-cache-dir ".${JGCVIZ_EXTRAS:+[$JGCVIZ_EXTRAS]}"

FROM python:3.13-slim
# openTSNE needs OpenMP's library when it has been compiled from source.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 jgcviz \
    && install -d -o jgcviz -g jgcviz /projects /cache
COPY --from=build /opt/jgcviz /opt/jgcviz
ENV PATH=/opt/jgcviz/bin:$PATH PYTHONUNBUFFERED=1 HF_HOME=/cache/models JGCVIZ_CACHE=/cache/jgcviz

USER jgcviz
WORKDIR /projects
VOLUME /projects
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h, sys; c = h.HTTPConnection('127.0.0.1', 8050, timeout=8); c.request('GET', '/healthz'); sys.exit(c.getresponse().read().strip() != b'ok')"]
# As process 1, Python ignores SIGTERM but stops cleanly on SIGINT.
STOPSIGNAL SIGINT
CMD ["jgcviz", "demo", "--host", "0.0.0.0", "--port", "8050", "--no-browser"]
