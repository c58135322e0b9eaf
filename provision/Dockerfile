# From the top of the checkout: docker build -f provision/Dockerfile -t paceline .
ARG BASE=debian:12

FROM mambaorg/micromamba:latest AS micromamba

FROM ${BASE}
ARG RUBIES="3.3 3.4 4.0"
ENV LANG=C.UTF-8
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
COPY . /usr/src/paceline
RUN /usr/src/paceline/provision/install && micromamba clean --all --yes && rm -rf /var/lib/apt/lists/*
WORKDIR /app
CMD ["paceline", "doctor"]
