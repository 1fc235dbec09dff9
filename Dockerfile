FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
# The cached target folder can be newer than changed sources, so the crate itself is always rebuilt.
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    touch src/main.rs \
    && cargo build --release --locked \
    && install -D target/release/signal-verdict /image/usr/local/bin/signal-verdict

# What the binary needs to run: its shared libraries, the certificate authorities, and their licences.
RUN ldd /image/usr/local/bin/signal-verdict | grep -o '/[^ ]*' | xargs cp --dereference --parents -t /image \
    && cp --dereference --parents -t /image /etc/ssl/certs/ca-certificates.crt \
        /usr/share/doc/ca-certificates/copyright /usr/share/doc/libc6/copyright /usr/share/doc/libgcc-s1/copyright \
    && install -D -m 644 LICENSE /image/usr/share/doc/signal-verdict/copyright \
    && install -d -m 1777 /image/tmp \
    && echo 'hosts: files dns' > /image/etc/nsswitch.conf

# No shell, no git and no USER: GitHub runs container actions as root.
FROM scratch
LABEL org.opencontainers.image.title="signal-verdict" org.opencontainers.image.licenses="MIT"
COPY --from=build /image /
ENTRYPOINT ["/usr/local/bin/signal-verdict"]
