-- What only the shop has: its data, its triggers and the functions that the workload calls.
CREATE SEQUENCE order_ids START 1001;
CREATE TABLE page_views (day date PRIMARY KEY, log text);
ALTER TABLE page_views ALTER log SET STORAGE EXTERNAL;
INSERT INTO page_views VALUES (current_date, '');

INSERT INTO products
SELECT upper(left(thing, 3)) || '-' || size, initcap(thing) || ', size ' || size, length(thing) * size + 0.9, 12,
       repeat('A sturdy ' || thing || ' for every day. ', 200)
FROM unnest(ARRAY['kettle', 'lantern', 'basket', 'teapot']) AS thing, generate_series(1, 4) AS size;

CREATE PUBLICATION shop FOR TABLE products, orders, order_items, carts;

CREATE FUNCTION announce_order() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM pg_notify('orders.created', json_build_object('id', NEW.id, 'total', NEW.total, 'meta', NEW.meta)::text);
    ELSIF NEW.status = 'shipped' THEN
        PERFORM pg_notify('orders.shipped', json_build_object('id', NEW.id, 'by', NEW.changed_by)::text);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON orders FOR EACH ROW EXECUTE PROCEDURE announce_order();

CREATE FUNCTION announce_low_stock() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('stock.low', json_build_object('sku', NEW.sku, 'left', NEW.stock)::text);
    RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER UPDATE OF stock ON products FOR EACH ROW WHEN (NEW.stock < 5)
    EXECUTE PROCEDURE announce_low_stock();

CREATE FUNCTION place_order(service text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    product products;
    amount integer := 1 + floor(random() * 3);
BEGIN
    SELECT * INTO product FROM products ORDER BY random() LIMIT 1;
    INSERT INTO orders (id, total, changed_by, meta)
    VALUES (nextval('order_ids'), product.price * amount, service, jsonb_build_object(
        'customer', jsonb_build_object('id', 1 + floor(random() * 40), 'country', (ARRAY['DE', 'JP', 'BR'])[amount]),
        'gift', random() < 0.2));
    INSERT INTO order_items VALUES (currval('order_ids'), product.sku, amount);
    UPDATE products SET stock = CASE WHEN stock < amount THEN 12 ELSE stock - amount END WHERE sku = product.sku;
END $$;

CREATE FUNCTION move_order(old_status order_status, new_status order_status, service text) RETURNS void
LANGUAGE sql AS $$
    UPDATE orders SET status = new_status, changed_by = service
    WHERE id = (SELECT min(id) FROM orders WHERE status = old_status)
$$;
