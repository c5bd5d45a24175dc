package dev.toolhost.tools.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * One GET request. The host is looked up once, and the connection goes to the addresses that were
 * checked, which the JDK's own client cannot be made to do.
 */
final class Exchange {
  private static final List<Integer> REDIRECTS = List.of(301, 302, 303, 307, 308);

  private final URI url;
  private final NameService names;
  private final ToolContext context;

  Exchange(URI url, NameService names, ToolContext context) {
    this.url = url;
    this.names = names;
    this.context = context;
  }

  Response get() throws ToolException, InterruptedException {
    URI proxy = Proxies.choose(url, context.session().environment());
    HttpGet request = new HttpGet(url);
    request.setHeader("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8");
    context.onCancel(request::cancel);
    try (CloseableHttpClient client = client(proxy)) {
      return read(client.executeOpen(null, request, null));
    } catch (UnknownHostException e) {
      String host = proxy == null ? url.getHost() : "the proxy " + proxy.getHost();
      throw new ToolException(
          ErrorKind.FAILED, "Cannot fetch " + url + ": no address was found for " + host + ".", e);
    } catch (IOException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw ToolException.cannot("fetch " + url, e);
    } finally {
      request.cancel();
    }
  }

  /** Leaves the response open, since closing it would first read all of an endless body. */
  private Response read(ClassicHttpResponse response) throws IOException {
    Header location = response.getFirstHeader("Location");
    if (location != null && REDIRECTS.contains(response.getCode())) {
      String target = new String(location.getValue().getBytes(StandardCharsets.ISO_8859_1), UTF_8);
      return new Response(url, response.getCode(), target, "", null);
    }
    HttpEntity entity = response.getEntity();
    if (entity == null) {
      return new Response(url, response.getCode(), null, "", "");
    }
    ContentType type =
        Objects.requireNonNullElse(
            ContentType.parseLenient(entity.getContentType()), ContentType.WILDCARD);
    String mediaType = type.getMimeType().toLowerCase(Locale.ROOT);
    String text = Body.text(entity.getContent(), mediaType, type.getCharset(), url);
    return new Response(url, response.getCode(), null, mediaType, text);
  }

  private InetAddress[] checkedAddresses() throws ToolException, UnknownHostException {
    InetAddress[] addresses = names.lookUp(url.getHost());
    for (InetAddress address : addresses) {
      Optional<String> refusal = AddressRule.refusal(url.getHost(), address);
      if (refusal.isPresent()) {
        throw new ToolException(ErrorKind.DENIED, refusal.get());
      }
    }
    return addresses;
  }

  private InetAddress[] firstHop(@Nullable URI proxy) throws ToolException, UnknownHostException {
    if (proxy == null) {
      return checkedAddresses();
    }
    InetAddress[] addresses = names.lookUp(proxy.getHost());
    try {
      checkedAddresses();
      return addresses;
    } catch (UnknownHostException knownOnlyToTheProxy) {
      return addresses;
    }
  }

  private CloseableHttpClient client(@Nullable URI proxy)
      throws ToolException, UnknownHostException {
    InetAddress[] addresses = firstHop(proxy);
    Http1Config limits =
        Http1Config.custom().setMaxHeaderCount(500).setMaxLineLength(64 << 10).build();
    PoolingHttpClientConnectionManagerBuilder connections =
        PoolingHttpClientConnectionManagerBuilder.create()
            .setConnectionFactory(
                ManagedHttpClientConnectionFactory.builder().http1Config(limits).build())
            .setDefaultConnectionConfig(
                ConnectionConfig.custom().setConnectTimeout(Timeout.ofSeconds(15)).build())
            .setDnsResolver(
                new SystemDefaultDnsResolver() {
                  @Override
                  public InetAddress[] resolve(String host) {
                    return addresses;
                  }
                });
    HttpClientBuilder builder =
        HttpClientBuilder.create()
            .setConnectionManager(connections.build())
            .setDefaultRequestConfig(
                RequestConfig.custom().setProtocolUpgradeEnabled(false).build())
            .setUserAgent("toolhost")
            .disableRedirectHandling()
            .disableAutomaticRetries()
            .disableCookieManagement();
    if (proxy != null) {
      route(builder, proxy);
    }
    return builder.build();
  }

  private static void route(HttpClientBuilder builder, URI proxy) {
    int usualPort = proxy.getScheme().equals("https") ? 443 : 80;
    HttpHost host =
        new HttpHost(
            proxy.getScheme(), proxy.getHost(), proxy.getPort() < 0 ? usualPort : proxy.getPort());
    builder.setProxy(host);
    if (proxy.getUserInfo() != null) {
      String[] login = proxy.getUserInfo().split(":", 2);
      char[] password = login.length > 1 ? login[1].toCharArray() : new char[0];
      BasicCredentialsProvider credentials = new BasicCredentialsProvider();
      credentials.setCredentials(
          new AuthScope(host), new UsernamePasswordCredentials(login[0], password));
      builder.setDefaultCredentialsProvider(credentials);
    }
  }
}
