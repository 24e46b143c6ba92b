-- The demo shop's tables, as both the shop and its warehouse have them.
CREATE TYPE order_status AS ENUM ('new', 'paid', 'shipped', 'cancelled');

CREATE TABLE products (
    sku text PRIMARY KEY,
    name text NOT NULL,
    price numeric(8, 2) NOT NULL,
    stock integer NOT NULL,
    description text
);
ALTER TABLE products ALTER description SET STORAGE EXTERNAL;

CREATE TABLE orders (
    id bigint PRIMARY KEY,
    status order_status NOT NULL DEFAULT 'new',
    total numeric(10, 2) NOT NULL,
    changed_by text NOT NULL,
    meta jsonb,
    note text
);
ALTER TABLE orders REPLICA IDENTITY FULL;

CREATE TABLE order_items (
    order_id bigint,
    sku text,
    quantity integer NOT NULL,
    PRIMARY KEY (order_id, sku)
);

CREATE TABLE carts (id bigint PRIMARY KEY, skus text[]);
