#pragma once

#include "protocol/base/result.h"
#include "ui/theme/theme.h"

#include <QStackedWidget>

class QHBoxLayout;
class QLabel;
class QProgressBar;
class QPushButton;

namespace Tusk {

/// Shows its content, or in its place an empty, loading or error state that offers the next step.
class StateStack : public QStackedWidget
{
    Q_OBJECT

public:
    explicit StateStack(QWidget *content, QWidget *parent = nullptr);

    void showContent();
    void showEmpty(const QString &icon, const QString &title, const QString &text = {});
    void showLoading(const QString &title, const QString &text = {});
    void showError(const QString &title, const Error &error);
    /// Changes only the text of the state on show, as work goes on.
    void setText(const QString &text);
    /// Adds a button to the state last shown. The first is the primary one.
    QPushButton *addButton(const QString &text, const std::function<void()> &clicked);

    /// The title and text on show; empty while the content is.
    QString stateText() const;

private:
    void showState(const QIcon &icon, const QString &title, const QString &text);

    QLabel *m_icon;
    QLabel *m_title;
    QLabel *m_text;
    QProgressBar *m_progress;
    QHBoxLayout *m_buttons;
    QIcon m_shownIcon;
};

} // namespace Tusk
