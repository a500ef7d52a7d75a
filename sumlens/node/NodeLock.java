package sumlens;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.opensearch.Version;
import org.opensearch.cluster.node.DiscoveryNode;
import org.opensearch.common.hash.MessageDigests;
import org.opensearch.common.network.NetworkService;
import org.opensearch.common.settings.Settings;
import org.opensearch.common.util.PageCacheRecycler;
import org.opensearch.common.util.concurrent.ThreadContext;
import org.opensearch.core.action.ActionListener;
import org.opensearch.core.common.io.stream.NamedWriteableRegistry;
import org.opensearch.core.indices.breaker.CircuitBreakerService;
import org.opensearch.core.rest.RestStatus;
import org.opensearch.plugins.*;
import org.opensearch.rest.*;
import org.opensearch.telemetry.tracing.Tracer;
import org.opensearch.threadpool.ThreadPool;
import org.opensearch.transport.*;
import org.opensearch.transport.client.node.NodeClient;

/** Asks every HTTP request for the node's secret, and opens no transport port. */
public class NodeLock extends Plugin implements ActionPlugin, NetworkPlugin {
    private static final String REFUSAL = """
        {"error": {"type": "security_exception", "reason": \
        "Sumlens's local node needs the password in SUMLENS_HOME/node/netrc"}, "status": 401}
        """;

    private final byte[] expectedDigest;
    private final boolean alone;

    public NodeLock(Settings settings, Path config) throws IOException {
        expectedDigest = HexFormat.of().parseHex(Files.readString(config.resolve("lock.sha256")));
        alone = "single-node".equals(settings.get("discovery.type"));
    }

    @Override
    public UnaryOperator<RestHandler> getRestHandlerWrapper(ThreadContext context) {
        return handler -> new RestHandler.Wrapper(handler) {
            @Override
            public void handleRequest(RestRequest request, RestChannel channel, NodeClient client)
                    throws Exception {
                byte[] given = String.valueOf(request.header("Authorization")).getBytes(UTF_8);
                if (MessageDigest.isEqual(MessageDigests.sha256().digest(given), expectedDigest)) {
                    super.handleRequest(request, channel, client);
                    return;
                }
                var refusal =
                    new BytesRestResponse(RestStatus.UNAUTHORIZED, "application/json", REFUSAL);
                refusal.addHeader("WWW-Authenticate", "Basic realm=\"sumlens\"");
                channel.sendResponse(refusal);
            }
        };
    }

    /** The transport joins nodes to each other. A node calls itself without it. */
    @Override
    public Settings additionalSettings() {
        return alone ? Settings.builder().put("transport.type", "none").build() : Settings.EMPTY;
    }

    @Override
    public Map<String, Supplier<Transport>> getTransports(
            Settings settings, ThreadPool threads, PageCacheRecycler pages,
            CircuitBreakerService breakers, NamedWriteableRegistry registry,
            NetworkService network, Tracer tracer) {
        return Map.of("none", () -> new TcpTransport(
                settings, Version.CURRENT, threads, pages, breakers, registry, network, tracer) {
            @Override
            protected void doStart() {
                profileSettings.forEach(this::bindServer);
            }

            @Override
            protected TcpServerChannel bind(String profile, InetSocketAddress address) {
                return new NoSocket(address);
            }

            @Override
            protected TcpChannel initiateChannel(DiscoveryNode node) throws IOException {
                throw new IOException("Sumlens's local node joins no other node");
            }

            @Override
            protected void stopInternal() {}
        });
    }

    /** A node must have a transport address, even if nothing listens there. */
    private record NoSocket(InetSocketAddress getLocalAddress) implements TcpServerChannel {
        public boolean isOpen() { return false; }
        public void close() {}
        public void addCloseListener(ActionListener<Void> listener) { listener.onResponse(null); }
    }
}
