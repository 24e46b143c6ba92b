#pragma once

#include "protocol/base/result.h"
#include "ui/theme/theme.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace Tusk {

/// A message inside a view, in place of a dialog. Hidden until it has one.
class Banner : public QWidget
{
    Q_OBJECT

public:
    explicit Banner(QWidget *parent = nullptr);

    /// Replaces the message and its buttons. The tone is Accent, Good, Warning or Danger.
    void showMessage(Tone tone, const QString &text, const QString &sql = {});
    void showError(const Error &error);
    QPushButton *addButton(const QString &text, const std::function<void()> &clicked);
    QString text() const;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Tone m_tone = Tone::Accent;
    QLabel *m_text;
    QLabel *m_sql;
    QHBoxLayout *m_buttons;
};

} // namespace Tusk
