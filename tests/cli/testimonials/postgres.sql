CREATE TABLE testimonials (id serial, quote text, speaker text, status text, created_at timestamptz DEFAULT now());
INSERT INTO testimonials (quote, speaker, status) VALUES
  ('Payroll used to eat two days of my week. Now I finish it in forty minutes.', 'Dana', 'pending'),
  ('A truly world-class partner.', 'Zoë O''Neill', 'client''s call'),
  ('The reminders go out automatically, so I don''t think about them much.', NULL, 'pending'),
  (NULL, 'Ivo', 'pending');
CREATE TABLE empty (LIKE testimonials);
CREATE VIEW slow AS SELECT testimonials.* FROM testimonials, pg_sleep(20);
