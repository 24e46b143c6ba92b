#pragma once

#include <QWidget>

class QLabel;
class QPlainTextEdit;

namespace Tusk {

/// A text field that counts its bytes and checks what looks like JSON.
class PayloadEditor : public QWidget
{
    Q_OBJECT

public:
    PayloadEditor();

    QString text() const;
    void setText(const QString &text);
    /// In bytes; 0 for none.
    void setLimit(qsizetype limit);
    bool isTooLong() const;
    /// It begins as JSON does, but is none.
    bool isBrokenJson() const { return m_isBrokenJson; }

Q_SIGNALS:
    void changed();

private:
    void check();

    QPlainTextEdit *m_text;
    QLabel *m_verdict;
    QLabel *m_counter;
    qsizetype m_limit = 0;
    bool m_isBrokenJson = false;
};

} // namespace Tusk
