-- A made-up stationery shop. To rebuild: rm -f shop.db && sqlite3 shop.db < shop.sql
PRAGMA page_size = 1024;

CREATE TABLE customers (
  id   INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  city TEXT
);
CREATE TABLE products (
  id          INTEGER PRIMARY KEY,
  name        TEXT NOT NULL,
  price_cents INTEGER NOT NULL
);
CREATE TABLE orders (
  id          INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers,
  placed_on   TEXT NOT NULL,
  status      TEXT NOT NULL CHECK (status IN ('open', 'shipped', 'cancelled'))
);
CREATE TABLE order_items (
  order_id   INTEGER NOT NULL REFERENCES orders,
  product_id INTEGER NOT NULL REFERENCES products,
  quantity   INTEGER NOT NULL,
  PRIMARY KEY (order_id, product_id)
);
CREATE VIEW order_totals AS
  SELECT order_id, sum(quantity * price_cents) AS total_cents
  FROM order_items JOIN products ON products.id = product_id
  GROUP BY order_id;

INSERT INTO customers VALUES
  (1, 'Harbour Café', 'Oslo'),
  (2, 'Corner Bookshop', '東京'),
  (3, 'Hillside School', 'São Paulo'),
  (4, 'Print Studio', 'Nairobi'),
  (5, 'Market Stall', NULL);
INSERT INTO products VALUES
  (1, 'Notebook', 450),
  (2, 'Fountain pen', 2400),
  (3, 'Ink bottle', 875),
  (4, 'Pencil', 60),
  (5, 'Desk lamp', 3990);
INSERT INTO orders VALUES
  (1, 1, '2026-09-02', 'shipped'),
  (2, 3, '2026-09-15', 'shipped'),
  (3, 2, '2026-10-01', 'shipped'),
  (4, 4, '2026-10-19', 'cancelled'),
  (5, 1, '2026-11-07', 'shipped'),
  (6, 5, '2026-11-28', 'shipped'),
  (7, 3, '2026-12-10', 'open'),
  (8, 2, '2026-12-21', 'open');
INSERT INTO order_items VALUES
  (1, 1, 4), (1, 4, 10),
  (2, 1, 60), (2, 4, 120),
  (3, 2, 3), (3, 3, 6),
  (4, 5, 2),
  (5, 5, 1),
  (6, 1, 12), (6, 3, 2),
  (7, 4, 200),
  (8, 1, 20), (8, 2, 1);
