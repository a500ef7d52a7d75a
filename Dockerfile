FROM python:3.12-slim AS build
RUN python -m venv /opt/sumlens
COPY . /source
RUN /opt/sumlens/bin/pip install --no-cache-dir "/source[documents,parquet,aws,demo]"

FROM python:3.12-slim
RUN useradd --uid 10001 --create-home sumlens
COPY --from=build /opt/sumlens /opt/sumlens
ENV PATH=/opt/sumlens/bin:$PATH HOME=/home/sumlens PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/sumlens
EXPOSE 8080
ENTRYPOINT ["sumlens"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8080"]
